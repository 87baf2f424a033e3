package dev.midturn.front.terminal.overlay;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.port.Excerpt;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** How a list with one selected item looks, in a picker and under the editor. */
public final class ChoiceRows {
  private ChoiceRows() {}

  /** At most {@code height} rows around the selected item, with the details in one column. */
  public static List<AttributedString> of(
      List<? extends Picker.Item<?>> items, int selected, int width, int height) {
    int first = Math.max(0, Math.min(selected - height / 2, items.size() - height));
    var shown = items.subList(first, Math.min(items.size(), first + height));
    int details = shown.stream().mapToInt(item -> item.detail().length()).max().orElse(0);
    int room = width - 2 - (details == 0 ? 0 : Math.min(details + 2, width / 2));
    List<AttributedString> labels = new ArrayList<>();
    for (Picker.Item<?> item : shown) {
      Style style = first + labels.size() == selected ? Style.USER : Style.PLAIN;
      String start = Excerpt.start(item.label(), 4 * width).replace("\n", " ↵ ");
      labels.add(Rows.clip(style.of(start), room));
    }
    int column = labels.stream().mapToInt(AttributedString::columnLength).max().orElse(0);
    List<AttributedString> rows = new ArrayList<>();
    for (int i = 0; i < shown.size(); i++) {
      String detail = shown.get(i).detail();
      rows.add(
          Rows.clip(
              Rows.join(
                  Style.USER.of(first + i == selected ? "▸ " : "  "),
                  labels.get(i),
                  Rows.spaces(detail.isEmpty() ? 0 : column + 2 - labels.get(i).columnLength()),
                  Style.FAINT.of(detail)),
              width));
    }
    return rows;
  }
}
