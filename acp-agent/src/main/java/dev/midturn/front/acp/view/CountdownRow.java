package dev.midturn.front.acp.view;

import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts down to a model request's retry, in a tool-call row, since every editor redraws those. */
final class CountdownRow {
  private final Updates chat;
  private @Nullable ToolCallId row;

  CountdownRow(Updates chat) {
    this.chat = chat;
  }

  void show(Event event) {
    if (event.body() instanceof Event.RetryCountdown countdown) {
      String title = "Asking the model again in " + countdown.seconds() + " s";
      if (countdown.seconds() == 0) {
        end("Asked the model again", Row.Status.COMPLETED);
      } else if (row == null) {
        row = new ToolCallId("retry_" + event.at().toEpochMilli());
        chat.addRow(Row.plain(row, title, Row.Status.IN_PROGRESS, List.of()));
      } else {
        chat.changeRow(Row.retitled(row, title, null));
      }
    } else if (event.body() instanceof Event.TurnEnded
        || event.body() instanceof Event.UserMessage) {
      end("Stopped waiting for the model", Row.Status.CANCELLED);
    }
  }

  private void end(String title, Row.Status status) {
    if (row != null) {
      chat.changeRow(Row.retitled(row, title, status));
      row = null;
    }
  }
}
