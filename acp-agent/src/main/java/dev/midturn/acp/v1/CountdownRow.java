package dev.midturn.acp.v1;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts down to a model request's retry, in a tool-call row, since every editor redraws those. */
final class CountdownRow {
  private final UpdateWriter chat;
  private @Nullable ToolCallId row;

  CountdownRow(UpdateWriter chat) {
    this.chat = chat;
  }

  void show(Event event) {
    if (event.body() instanceof Event.RetryCountdown countdown) {
      String title = "Asking the model again in " + countdown.seconds() + " s";
      if (countdown.seconds() == 0) {
        end("Asked the model again", ToolStatus.COMPLETED);
      } else if (row == null) {
        row = new ToolCallId("retry_" + event.at().toEpochMilli());
        chat.addRow(
            new SessionUpdate.ToolCall(
                row, title, null, ToolKind.OTHER, ToolStatus.IN_PROGRESS, List.of(), null, null));
      } else {
        chat.send(new SessionUpdate.ToolCallUpdate(row, title, null, null, null));
      }
    } else if (event.body() instanceof Event.TurnEnded
        || event.body() instanceof Event.UserMessage) {
      end("Stopped waiting for the model", ToolStatus.FAILED);
    }
  }

  private void end(String title, ToolStatus status) {
    if (row != null) {
      chat.send(new SessionUpdate.ToolCallUpdate(row, title, null, status, null));
      row = null;
    }
  }
}
