package dev.midturn.terminal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jline.terminal.Size;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Prints rows for good, and keeps a frame under them that it redraws in place. */
final class Screen {
  /**
   * Rows that fit on the screen, each in one line.
   *
   * @param beforeCursor what stands to the left of the cursor in its row
   */
  record Frame(
      List<AttributedString> rows,
      int cursorRow,
      AttributedString beforeCursor,
      boolean showsCursor) {
    static final Frame NONE =
        new Frame(List.of(AttributedString.EMPTY), 0, AttributedString.EMPTY, true);
  }

  /** A terminal that knows these shows a frame only when it is whole. */
  private static final String HOLD = "\033[?2026h\033[?25l";

  private static final String RELEASE = "\033[?2026l";

  /**
   * From the second column, since tmux saves a screen that is erased from its corner as history.
   */
  private static final String ERASE_DOWN = "\033[2K\033[C\033[J\r";

  private final Tty tty;
  private final boolean coloured;
  private Size size;
  private Frame shown = Frame.NONE;

  Screen(Tty tty, boolean coloured) {
    this.tty = tty;
    this.coloured = coloured;
    this.size = tty.size();
  }

  /** The last column stays free, for the cursor and because terminals differ about it. */
  int width() {
    return Math.max(8, size.getColumns() - 1);
  }

  int height() {
    return size.getRows();
  }

  void measure() {
    size = tty.size();
  }

  void draw(List<AttributedString> printed, Frame frame) {
    if (printed.isEmpty() && frame.equals(shown)) {
      return;
    }
    StringBuilder out = new StringBuilder(HOLD).append(up(linesAboveCursor())).append(ERASE_DOWN);
    printed.forEach(row -> out.append(ansi(row)).append("\r\n"));
    // A terminal may take an emoji for wider than we do. Unwrapped, a row is one line all the same.
    out.append("\033[?7l")
        .append(frame.rows().stream().map(this::ansi).collect(joining("\r\n")))
        .append(up(frame.rows().size() - 1 - frame.cursorRow()))
        .append(ansi(frame.beforeCursor()))
        .append("\033[?7h");
    tty.write(out.append(frame.showsCursor() ? "\033[?25h" : "").append(RELEASE).toString());
    shown = frame;
  }

  void clear() {
    tty.write("\033[H\033[2J");
    shown = Frame.NONE;
  }

  /** A terminal that has become narrower has broken the frame's rows into more lines. */
  private int linesAboveCursor() {
    int columns = size.getColumns();
    return shown.beforeCursor().columnLength() / columns
        + shown.rows().stream()
            .limit(shown.cursorRow())
            .mapToInt(row -> 1 + Math.max(0, row.columnLength() - 1) / columns)
            .sum();
  }

  private static String up(int lines) {
    return lines == 0 ? "\r" : "\r\033[" + lines + "A";
  }

  private String ansi(AttributedString row) {
    if (coloured) {
      return row.toAnsi();
    }
    AttributedStringBuilder plain = new AttributedStringBuilder();
    for (int i = 0; i < row.length(); i++) {
      AttributedStyle style = row.styleAt(i);
      plain.style(style.foregroundDefault()).append(row.charAt(i));
    }
    return plain.toAnsi();
  }
}
