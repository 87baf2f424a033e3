package dev.midturn.front.acp.view;

import dev.midturn.protocol.id.ToolCallId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts down to a model request's retry, in a tool-call row, since every editor redraws those. */
final class CountdownRow {
  private final Updates updates;
  private @Nullable ToolCallId row;

  CountdownRow(Updates updates) {
    this.updates = updates;
  }

  void show(long seconds, Instant now) {
    String title = "Asking the model again in " + seconds + " s";
    if (seconds == 0) {
      end("Asked the model again", Row.Status.COMPLETED);
    } else if (row == null) {
      row = new ToolCallId("retry_" + now.toEpochMilli());
      updates.addRow(Row.plain(row, title, Row.Status.IN_PROGRESS, List.of()));
    } else {
      updates.changeRow(Row.retitled(row, title, null));
    }
  }

  void stop() {
    end("Stopped waiting for the model", Row.Status.CANCELLED);
  }

  private void end(String title, Row.Status status) {
    if (row != null) {
      updates.changeRow(Row.retitled(row, title, status));
      row = null;
    }
  }
}
