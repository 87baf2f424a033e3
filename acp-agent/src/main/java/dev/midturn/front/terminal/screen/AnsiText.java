package dev.midturn.front.terminal.screen;

import java.util.HashMap;
import java.util.Map;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** Writes styled text for a terminal. JLine's own writer would turn box characters into ASCII. */
final class AnsiText {
  private final boolean coloured;
  private final Map<AttributedStyle, String> codes = new HashMap<>();

  AnsiText(boolean coloured) {
    this.coloured = coloured;
  }

  String of(AttributedString row) {
    String text = row.toString();
    StringBuilder out = new StringBuilder();
    for (int start = 0; start < text.length(); ) {
      int end = row.runLimit(start);
      String code = codes.computeIfAbsent(row.styleAt(start), this::code);
      out.append(code).append(text, start, end).append(code.isEmpty() ? "" : "\033[0m");
      start = end;
    }
    return out.toString();
  }

  private String code(AttributedStyle style) {
    AttributedStyle shown = coloured ? style : style.foregroundDefault();
    String sample = new AttributedString(" ", shown).toAnsi();
    return sample.substring(0, sample.indexOf(' '));
  }
}
