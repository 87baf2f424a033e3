package dev.midturn.tool.process;

import dev.midturn.port.Excerpt;
import dev.midturn.tool.OutputLimit;

/**
 * Text with a cursor, as on a terminal of endless width. Its end can still be drawn over. Of a very
 * long text it drops the oldest part, all but the very start.
 */
final class Scrollback {
  static final int HEAD_CHARS = OutputLimit.CHARS / 3;
  private static final int TAIL_CHARS = OutputLimit.CHARS - HEAD_CHARS;
  private static final int MAX_LIVE_CHARS = 2 * OutputLimit.CHARS;

  private final int keptChars;
  private final StringBuilder live = new StringBuilder();

  /** The last of the {@link #scrolledOut} characters that came before {@link #live}. */
  private final StringBuilder past = new StringBuilder();

  /** The first of them. */
  private String head = "";

  private long scrolledOut;

  /** Where the text starts that was added or drawn over since {@link #takeUnread}. */
  private long unreadFrom;

  private int cursor;

  /** How far the cursor stands past the end of its line. Spaces fill that once text follows. */
  private int overhang;

  private int savedCursor;

  /** At least the last {@code keptChars} can be read again. */
  Scrollback(int keptChars) {
    this.keptChars = keptChars;
  }

  /** Writes over what is at the cursor. {@code text} holds no controls but tabs and line feeds. */
  void print(String text) {
    int at = 0;
    while (at < text.length() && (cursor < live.length() || overhang > 0)) {
      int newline = text.indexOf('\n', at);
      int end = newline < 0 ? text.length() : newline;
      overwrite(text.substring(at, end));
      if (newline >= 0) {
        nextLine();
      }
      at = end + 1;
    }
    if (at < text.length()) {
      cursor = live.append(text.substring(at)).length();
    }
    if (live.length() > MAX_LIVE_CHARS) {
      scroll();
    }
  }

  void toColumn(int column) {
    cursor = lineStart();
    overhang = 0;
    right(column);
  }

  void right(int columns) {
    int left = columns;
    for (; left > 0 && cursor < live.length() && live.charAt(cursor) != '\n'; left--) {
      cursor = live.offsetByCodePoints(cursor, 1);
    }
    overhang = Math.min(TAIL_CHARS, overhang + left);
  }

  void left(int columns) {
    int left = Math.max(0, columns - overhang);
    overhang = Math.max(0, overhang - columns);
    for (; left > 0 && cursor > 0 && live.charAt(cursor - 1) != '\n'; left--) {
      cursor = live.offsetByCodePoints(cursor, -1);
    }
  }

  /** Moves down, or up if {@code lines} is negative, as far as there are lines. */
  void moveLines(int lines) {
    int column = live.codePointCount(lineStart(), cursor) + overhang;
    for (int i = 0; i > lines && lineStart() > 0; i--) {
      cursor = lineStart() - 1;
    }
    for (int i = 0; i < lines && lineEnd() < live.length(); i++) {
      cursor = lineEnd() + 1;
    }
    toColumn(column);
  }

  /** Stands in for a move to a place on the screen, which has no height here. */
  void toFreshLine() {
    cursor = live.length();
    overhang = 0;
    if (cursor > lineStart()) {
      print("\n");
    }
  }

  void eraseInLine(boolean beforeCursor, boolean fromCursor) {
    if (beforeCursor || cursor < lineEnd()) {
      lineChanges();
    }
    if (fromCursor) {
      live.delete(cursor, lineEnd());
    }
    if (beforeCursor) {
      int start = lineStart();
      int column = live.codePointCount(start, cursor) + overhang;
      live.replace(start, cursor, cursor == lineEnd() ? "" : " ".repeat(column));
      cursor = start;
      toColumn(column);
    }
  }

  void eraseBelow() {
    if (cursor < live.length()) {
      lineChanges();
    }
    live.setLength(cursor);
  }

  void saveCursor() {
    savedCursor = cursor;
  }

  void restoreCursor() {
    cursor = Excerpt.boundary(live, Math.min(savedCursor, live.length()));
    overhang = 0;
  }

  long length() {
    return scrolledOut + live.length();
  }

  /** The offset from which on all of the text is kept. */
  long firstKept() {
    return scrolledOut - past.length();
  }

  /** The text from {@code offset} on, or its two ends if that is more than a result holds. */
  String excerpt(long offset) {
    if (length() - offset <= OutputLimit.CHARS && offset >= firstKept()) {
      return slice(offset, length());
    }
    String start =
        offset >= firstKept() ? slice(offset, offset + HEAD_CHARS) : offset == 0 ? head : "";
    String end = slice(length() - TAIL_CHARS, length());
    long leftOut = length() - offset - start.length() - end.length();
    return start + "\n[" + leftOut + " characters left out]\n" + end;
  }

  /** What is kept between two offsets, each moved back to the start of a character. */
  String slice(long from, long to) {
    int start = indexOf(from);
    int end = indexOf(to);
    int split = past.length();
    return past.substring(Math.min(start, split), Math.min(end, split))
        + live.substring(Math.max(0, start - split), Math.max(0, end - split));
  }

  long unreadFrom() {
    return unreadFrom;
  }

  String takeUnread() {
    String unread = excerpt(unreadFrom);
    unreadFrom = length();
    return unread;
  }

  /** The place of an offset in {@link #past} and {@link #live} put together. */
  private int indexOf(long offset) {
    int index = (int) (Math.max(firstKept(), Math.min(offset, length())) - firstKept());
    return index < past.length()
        ? Excerpt.boundary(past, index)
        : past.length() + Excerpt.boundary(live, index - past.length());
  }

  private void lineChanges() {
    if (unreadFrom > scrolledOut) {
      unreadFrom = Math.min(unreadFrom, scrolledOut + lineStart());
    }
  }

  private void overwrite(String part) {
    if (!part.isEmpty()) {
      lineChanges();
      String padded = " ".repeat(overhang) + part;
      int start = cursor;
      right(part.codePointCount(0, part.length()));
      live.replace(start, cursor, padded);
      cursor = start + padded.length();
      overhang = 0;
    }
  }

  private void nextLine() {
    cursor = lineEnd() + 1;
    overhang = 0;
    if (cursor > live.length()) {
      live.append('\n');
    }
  }

  private void scroll() {
    if (scrolledOut == 0) {
      head = Excerpt.start(live.toString(), HEAD_CHARS);
    }
    int gone = Excerpt.boundary(live, live.length() - OutputLimit.CHARS);
    past.append(live.substring(0, gone));
    if (past.length() > 2 * keptChars) {
      past.delete(0, Excerpt.boundary(past, past.length() - keptChars));
    }
    live.delete(0, gone);
    scrolledOut += gone;
    cursor = Math.max(0, cursor - gone);
    savedCursor = Math.max(0, savedCursor - gone);
  }

  private int lineStart() {
    return live.lastIndexOf("\n", cursor - 1) + 1;
  }

  private int lineEnd() {
    int newline = live.indexOf("\n", cursor);
    return newline < 0 ? live.length() : newline;
  }
}
