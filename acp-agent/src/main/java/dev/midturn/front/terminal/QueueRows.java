package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.QueuedInput;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.port.Excerpt;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** One row for each input that waits in the agent's queue. */
final class QueueRows {
  private QueueRows() {}

  /** At most {@code height} rows; the last counts the inputs that get none. */
  static List<AttributedString> of(TerminalState state, int width, int height) {
    List<QueuedInput> queue = state.waiting();
    int shown = queue.size() <= height ? queue.size() : height - 1;
    List<AttributedString> rows = new ArrayList<>();
    for (QueuedInput input : queue.subList(0, shown)) {
      rows.add(row(input, state.queuedDraft().isOf(input), width));
    }
    if (shown < queue.size()) {
      rows.add(Style.FAINT.of("↳ " + (queue.size() - shown) + (shown == 0 ? " queued" : " more")));
    }
    return rows;
  }

  /** The text is cut to leave room for when it lands, but keeps at least half of the row. */
  private static AttributedString row(QueuedInput input, boolean edited, int width) {
    String name = edited ? "editing" : input.item().parked() ? "parked" : input.kind();
    Style style = edited || input.item().parked() ? Style.WARNING : Style.ACCENT;
    AttributedString what =
        Rows.join(
            style.of("↳ " + name + ": "),
            Style.PLAIN.of(Excerpt.firstLine(input.typed(), 2 * width)));
    AttributedString when = Style.FAINT.of(Rows.SEPARATOR + input.landingInWords());
    return Rows.clip(
        Rows.join(Rows.clip(what, Math.max(width / 2, width - when.length())), when), width);
  }
}
