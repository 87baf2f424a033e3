package dev.midturn.acp;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts down to a model request's retry, in a tool-call row, since every editor redraws those. */
final class CountdownRow {
  private final Bubbles bubbles;
  private @Nullable ToolCallId row;

  CountdownRow(Bubbles bubbles) {
    this.bubbles = bubbles;
  }

  void show(Event event) {
    if (event.body() instanceof Event.RetryCountdown countdown) {
      String title = "Asking the model again in " + countdown.seconds() + " s";
      if (countdown.seconds() == 0) {
        end("Asked the model again", ToolStatus.COMPLETED);
      } else if (row == null) {
        row = new ToolCallId("retry_" + event.at().toEpochMilli());
        bubbles.addRow(
            new SessionUpdate.ToolCall(
                row, title, null, ToolKind.OTHER, ToolStatus.IN_PROGRESS, List.of(), null, null));
      } else {
        bubbles.updateRow(new SessionUpdate.ToolCallUpdate(row, title, null, null, null));
      }
    } else if (event.body() instanceof Event.TurnEnded
        || event.body() instanceof Event.UserMessage) {
      end("Stopped waiting for the model", ToolStatus.FAILED);
    }
  }

  private void end(String title, ToolStatus status) {
    if (row != null) {
      bubbles.updateRow(new SessionUpdate.ToolCallUpdate(row, title, null, status, null));
      row = null;
    }
  }
}
