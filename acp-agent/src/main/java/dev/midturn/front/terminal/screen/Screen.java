package dev.midturn.front.terminal.screen;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jline.terminal.Size;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Prints rows into the scrollback, and keeps a frame under them that it redraws in place. */
public final class Screen {
  /**
   * Rows that fit on the screen, each in one line.
   *
   * @param beforeCursor what stands to the left of the cursor in its row
   */
  public record Frame(
      List<AttributedString> rows,
      int cursorRow,
      AttributedString beforeCursor,
      boolean showsCursor) {
    public static final Frame NONE =
        new Frame(List.of(AttributedString.EMPTY), 0, AttributedString.EMPTY, true);
  }

  /** Synchronized output: a terminal that supports it shows a frame only when it is complete. */
  private static final String HOLD = "\033[?2026h\033[?25l";

  private static final String RELEASE = "\033[?2026l";

  /**
   * Erases from the second column on, since tmux copies the screen to its history if it is erased
   * from the top left corner.
   */
  private static final String ERASE_DOWN = "\033[2K\033[C\033[J\r";

  private final Tty tty;
  private final AnsiText ansi;
  private Size size;
  private Frame shown = Frame.NONE;

  /** Whether {@link #shown} stands as it was drawn, so that rows which stay need no redrawing. */
  private boolean intact;

  /** What the alternate screen shows; null while the transcript is in view. */
  private @Nullable List<AttributedString> page;

  public Screen(Tty tty, boolean coloured) {
    this.tty = tty;
    this.ansi = new AnsiText(coloured);
    this.size = tty.size();
  }

  /** The last column stays free, for the cursor and because terminals differ about it. */
  public int width() {
    return Math.max(8, size.getColumns() - 1);
  }

  public int height() {
    return size.getRows();
  }

  public void measure() {
    Size now = tty.size();
    intact &= now.getColumns() == size.getColumns() && now.getRows() == size.getRows();
    size = now;
  }

  /** Covers the transcript with {@code rows}, until the next {@link #draw}. */
  public void drawPage(List<AttributedString> rows) {
    if (page == null) {
      draw(List.of(), Frame.NONE);
      tty.useAlternateScreen(true);
    } else if (intact && rows.equals(page)) {
      return;
    }
    tty.write(
        rows.stream()
            .map(row -> "\033[2K" + ansi.of(row))
            .collect(joining("\r\n", HOLD + "\033[?7l\033[H", "\033[?7h" + RELEASE)));
    page = rows;
    intact = true;
  }

  public void draw(List<AttributedString> printed, Frame frame) {
    if (page != null) {
      page = null;
      intact = false;
      tty.useAlternateScreen(false);
    } else if (printed.isEmpty() && frame.equals(shown)) {
      return;
    }
    int kept = printed.isEmpty() && intact ? unchangedRows(frame) : 0;
    StringBuilder out =
        new StringBuilder(HOLD).append(up(linesAboveCursor() - kept)).append(ERASE_DOWN);
    printed.forEach(row -> out.append(ansi.of(row)).append("\r\n"));
    // Wrapping is off, so a row stays one line even if the terminal draws an emoji wider.
    out.append("\033[?7l")
        .append(frame.rows().stream().skip(kept).map(ansi::of).collect(joining("\r\n")))
        .append(up(frame.rows().size() - 1 - frame.cursorRow()))
        .append(ansi.of(frame.beforeCursor()))
        .append("\033[?7h");
    tty.write(out.append(frame.showsCursor() ? "\033[?25h" : "").append(RELEASE).toString());
    shown = frame;
    intact = true;
  }

  public void clear() {
    tty.write("\033[H\033[2J");
    shown = Frame.NONE;
  }

  private int unchangedRows(Frame frame) {
    int above = Math.min(shown.cursorRow(), frame.cursorRow());
    int same = 0;
    while (same < above && shown.rows().get(same).equals(frame.rows().get(same))) {
      same++;
    }
    return same;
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
}
