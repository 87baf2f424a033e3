package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.ChildAgents;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** One row for each child agent that is at work. */
final class AgentRows {
  private AgentRows() {}

  /** At most {@code height} rows; the last counts the agents that get none. */
  static List<AttributedString> of(ChildAgents children, String spinner, int width, int height) {
    List<ChildAgents.Listed> working = children.working();
    int shown = working.size() <= height ? working.size() : Math.max(0, height - 1);
    List<AttributedString> rows = new ArrayList<>();
    for (ChildAgents.Listed child : working.subList(0, shown)) {
      AttributedString name =
          Rows.join(Style.ACCENT.of(spinner + " "), Style.PLAIN.of(child.label()));
      AttributedString detail = Style.FAINT.of(Rows.SEPARATOR + child.detail());
      rows.add(
          Rows.clip(
              Rows.join(Rows.clip(name, Math.max(width / 4, width - detail.length())), detail),
              width));
    }
    if (shown < working.size()) {
      rows.add(
          Style.FAINT.of(
              spinner
                  + " "
                  + Rows.count(working.size() - shown, shown == 0 ? "agent" : "more agent")));
    }
    return rows;
  }
}
