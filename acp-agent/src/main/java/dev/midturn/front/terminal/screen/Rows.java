package dev.midturn.front.terminal.screen;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.WCWidth;

/** Fits styled text into rows of a number of columns. A wide character takes two. */
public final class Rows {
  public static final String SEPARATOR = " · ";
  public static final AttributedString PROMPT = Style.USER.of("› ");

  private Rows() {}

  public static AttributedString join(AttributedString... parts) {
    return AttributedString.join(AttributedString.EMPTY, parts);
  }

  /**
   * Breaks at spaces where it can. The rows after the first are indented as far as {@code mark} is
   * wide.
   */
  public static List<AttributedString> wrap(
      AttributedString mark, AttributedString text, int width) {
    AttributedString indent = spaces(mark.columnLength());
    List<AttributedString> rows = new ArrayList<>();
    int start = 0;
    do {
      int end = end(text, start, width - indent.length());
      rows.add(join(start == 0 ? mark : indent, row(text, start, end)));
      start = end;
    } while (start < text.length());
    return rows;
  }

  public static List<AttributedString> wrap(AttributedString text, int width) {
    return wrap(AttributedString.EMPTY, text, width);
  }

  /** Where the row that begins at {@code start} ends, past the space or newline that ends it. */
  public static int end(AttributedString text, int start, int width) {
    int used = 0;
    int afterSpace = -1;
    boolean inIndent = true;
    for (int i = start; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      int columns = c >= ' ' && c < 0x7f ? 1 : Math.max(0, WCWidth.wcwidth(c));
      used += columns;
      if (c == '\n' || (c == ' ' && used > width)) {
        return i + 1;
      } else if (used > width && i > start) {
        return afterSpace < 0 || columns > 1 ? i : afterSpace; // Such scripts break anywhere.
      }
      inIndent &= c == ' ';
      if (c == ' ' && !inIndent) {
        afterSpace = i + 1;
      }
    }
    return text.length();
  }

  /** A part of {@code text} without the newline that ends it. */
  public static AttributedString row(AttributedString text, int start, int end) {
    return text.subSequence(start, end > start && text.charAt(end - 1) == '\n' ? end - 1 : end);
  }

  public static AttributedString spaces(int count) {
    return new AttributedString(" ".repeat(Math.max(0, count)));
  }

  /** The first item, and as many of those after it as fit, with dots between them. */
  public static String fit(List<String> items, int width) {
    int count = items.size();
    while (count > 1 && String.join(SEPARATOR, items.subList(0, count)).length() > width) {
      count--;
    }
    return String.join(SEPARATOR, items.subList(0, count));
  }

  /** The row that names the keys, the most useful first. */
  public static AttributedString hints(List<String> hints, int width) {
    return clip(Style.FAINT.of("  " + fit(hints, width - 2)), width);
  }

  /** One row, with an ellipsis for what does not fit. */
  public static AttributedString clip(AttributedString text, int width) {
    AttributedString head = text.subSequence(0, Math.min(text.length(), 4 * width));
    if (!head.contains('\n') && head.length() == text.length() && head.columnLength() <= width) {
      return text;
    }
    return join(head.columnSubSequence(0, Math.max(0, width - 1)), Style.FAINT.of("…"));
  }

  public static <T> List<T> last(List<T> rows, int count) {
    return rows.subList(Math.max(0, rows.size() - Math.max(0, count)), rows.size());
  }

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
