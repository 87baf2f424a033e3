package dev.midturn.terminal;

import dev.midturn.port.Excerpt;
import dev.midturn.terminal.agent.QueuedInput;
import dev.midturn.terminal.screen.Rows;
import dev.midturn.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** One row for each input that waits in the agent's queue. */
final class QueueRows {
  private QueueRows() {}

  /** At most {@code height} rows; the last counts the inputs that get none. */
  static List<AttributedString> of(List<QueuedInput> queue, int width, int height) {
    int shown = queue.size() <= height ? queue.size() : height - 1;
    List<AttributedString> rows = new ArrayList<>();
    queue.subList(0, shown).forEach(input -> rows.add(row(input, width)));
    if (shown < queue.size()) {
      rows.add(Style.FAINT.of("↳ " + (queue.size() - shown) + (shown == 0 ? " queued" : " more")));
    }
    return rows;
  }

  private static AttributedString row(QueuedInput input, int width) {
    AttributedString label =
        input.parked()
            ? Style.WARNING.of("↳ parked: ")
            : Style.ACCENT.of(input.followUp() ? "↳ follow-up: " : "↳ steer: ");
    return Rows.clip(
        Rows.join(label, Style.PLAIN.of(Excerpt.firstLine(input.typed(), 2 * width))), width);
  }
}
