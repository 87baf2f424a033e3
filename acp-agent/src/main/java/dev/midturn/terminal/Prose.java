package dev.midturn.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/**
 * One message in Markdown, set in rows while it streams. It knows headings, lists, bold and code;
 * whatever else there is stays as it was written.
 */
final class Prose {
  private static final Pattern FENCE = Pattern.compile(" *(`{3,}+)([^`]*)");
  private static final Pattern HEADING = Pattern.compile("#{1,6} ");
  private static final Pattern ITEM = Pattern.compile(" {0,8}([-*+]|\\d{1,3}\\.) ");
  private static final Pattern SPAN =
      Pattern.compile(
          "(`[^`]{1,200}`)|(?<![\\w*/])\\*\\*(?=[\\p{L}\\p{N}`\"(\\[])[^*]{1,200}(?<! )\\*\\*");

  /** So many rows of an unfinished line are held back, because a span that closes restyles them. */
  private static final int LIVE_ROWS = 2;

  /** Past this, the printed part of a line is forgotten, so that an endless one stays cheap. */
  private static final int LONG_LINE = 2_000;

  private final Style style;
  private final Consumer<AttributedString> print;
  private final StringBuilder line = new StringBuilder();

  /** How much of the line has been printed. */
  private int printed;

  /** How many backticks opened the code block; 0 outside one. */
  private int fence;

  private boolean blankOwed = true;
  private boolean heldReturn;

  Prose(Style style, Consumer<AttributedString> print) {
    this.style = style;
    this.print = print;
  }

  void append(String delta, int width) {
    String text = heldReturn ? "\r" + delta : delta;
    heldReturn = text.endsWith("\r"); // It may be half of a CRLF.
    String[] parts =
        Style.inert(heldReturn ? text.substring(0, text.length() - 1) : text).split("\n", -1);
    for (int i = 0; i < parts.length; i++) {
      if (i > 0) {
        endLine(width);
      }
      line.append(parts[i]);
    }
  }

  /** Prints what is settled of the unfinished line, and returns the rest of it. */
  List<AttributedString> unfinished(int width) {
    if (line.toString().isBlank()) {
      return List.of();
    }
    boolean isLong = line.length() > LONG_LINE;
    List<AttributedString> rest = set(width, fence > 0 && !isLong ? Integer.MAX_VALUE : LIVE_ROWS);
    if (isLong && printed > 1) {
      line.delete(0, printed - 1);
      printed = 1;
    }
    return rest;
  }

  /** Prints everything, because something else comes next. More may follow after that. */
  void pause(int width) {
    if (!line.isEmpty()) {
      endLine(width);
    }
    blankOwed = true;
  }

  private void endLine(int width) {
    String text = line.toString();
    Matcher marks = FENCE.matcher(text);
    if (marks.matches()
        && (fence == 0 || (marks.group(1).length() >= fence && marks.group(2).isBlank()))) {
      fence = fence == 0 ? marks.group(1).length() : 0;
      if (style == Style.PLAIN) { // midturn's own notices use a fence only to quote.
        emit(Style.FAINT.of(text));
      }
    } else if (fence > 0 && printed == 0) {
      emit(styled()); // The terminal wraps it, so that it is copied as one line.
    } else if (text.isBlank()) {
      blankOwed = true;
    } else {
      var unused = set(width, 0);
    }
    line.setLength(0);
    printed = 0;
  }

  /** Prints the line but for its last {@code held} rows, which it returns. */
  private List<AttributedString> set(int width, int held) {
    AttributedString text = styled();
    Matcher item = ITEM.matcher(line);
    int hang = fence == 0 && item.lookingAt() && item.end() < width / 2 ? item.end() : 0;
    List<AttributedString> rows = new ArrayList<>();
    List<Integer> ends = new ArrayList<>();
    for (int start = printed; start < text.length(); ) {
      int indent = start == 0 ? 0 : hang;
      int end = Rows.end(text, start, width - indent);
      rows.add(Rows.join(style.of(" ".repeat(indent)), Rows.row(text, start, end)));
      ends.add(end);
      start = end;
    }
    payBlank();
    int settled = Math.max(0, rows.size() - held);
    if (settled > 0) {
      rows.subList(0, settled).forEach(print);
      printed = ends.get(settled - 1);
    }
    return rows.subList(settled, rows.size());
  }

  /** The line, character for character: marks that are not shown are there, but hidden. */
  private AttributedString styled() {
    String text = line.toString();
    if (fence > 0) {
      return (style == Style.THOUGHT ? style : Style.ACCENT).of(text);
    }
    AttributedStyle base = HEADING.matcher(text).lookingAt() ? style.look().bold() : style.look();
    AttributedStringBuilder out = new AttributedStringBuilder();
    int done = 0;
    for (Matcher span = SPAN.matcher(text); span.find(); done = span.end()) {
      out.append(text.substring(done, span.start()), base);
      if (span.group(1) != null) {
        out.append(span.group(), base.foreground(AttributedStyle.CYAN));
      } else {
        out.append("**", base.hidden())
            .append(text.substring(span.start() + 2, span.end() - 2), base.bold())
            .append("**", base.hidden());
      }
    }
    return out.append(text.substring(done), base).toAttributedString();
  }

  private void emit(AttributedString row) {
    payBlank();
    print.accept(row);
  }

  private void payBlank() {
    if (blankOwed) {
      blankOwed = false;
      print.accept(AttributedString.EMPTY);
    }
  }
}
