package dev.midturn.front.terminal.editor;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Screen;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;

/** The text that is being typed, and its cursor. */
public final class InputEditor {
  /** Only this much on either side of the cursor is laid out, however much was pasted. */
  private static final int WINDOW = 4_096;

  private static final Pattern GRAPHEME = Pattern.compile("\\X");
  private static final Pattern WORD = Pattern.compile("\\S+");

  /** In these scripts an accent is typed together with its letter, so Backspace removes both. */
  private static final Pattern TYPED_WHOLE =
      Pattern.compile(
          "[\\P{L}\\p{IsLatin}\\p{IsGreek}\\p{IsCyrillic}\\p{IsCommon}"
              + "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}]");

  private final StringBuilder text = new StringBuilder();
  private final Folds folds = new Folds();
  private final InputHistory history;
  private int cursor;

  /** How many steps back in history the text is from, and what stood here before the first. */
  private int recalled;

  private String unsent = "";
  private String cut = "";

  /** Why the text was not sent, and since when. */
  private String problem = "";

  private long problemAt;

  public InputEditor(InputHistory history) {
    this.history = history;
  }

  public int cursor() {
    return cursor;
  }

  /** Whether a word would begin at the cursor, and not as an argument of a shell command. */
  public boolean isAtWordStart() {
    return cursor == 0
        || (Character.isWhitespace(text.charAt(cursor - 1)) && text.charAt(0) != '!');
  }

  /** Whether the cursor is right behind a folded paste, which Tab opens. */
  public boolean isAtFold() {
    return folds.endsAt(cursor);
  }

  public String problem() {
    return problem;
  }

  /** Says why the text is still here, until it is sent or gone. */
  public void refuse(String why) {
    problem = why;
    problemAt = System.nanoTime();
  }

  public boolean wasRefusedAfter(long nanos) {
    return !problem.isEmpty() && problemAt - nanos > 0;
  }

  public void forgetProblem() {
    problem = "";
  }

  public String text() {
    return text.toString();
  }

  public boolean isEmpty() {
    return text.isEmpty();
  }

  /** Empties the editor. Up brings the text back. */
  public void clear() {
    history.remember(text());
    forgetProblem();
    replace(recalled == 0 ? "" : unsent);
    recalled = 0;
  }

  /** Puts {@code whole} in place of what is being typed, which Up brings back. */
  public void exchange(String whole) {
    history.remember(text());
    recalled = 0;
    replace(whole);
  }

  /** Puts {@code completed} in place of the text from {@code start} to the cursor. */
  void complete(int start, String completed) {
    remove(start, cursor);
    insert(completed);
  }

  /**
   * Replaces {@code lent} with what an external editor made of it. Text that was handed back
   * meanwhile stays in front.
   */
  public void takeEdited(String lent, String edited) {
    String now = text();
    replace(now.substring(0, now.length() - (now.endsWith(lent) ? lent.length() : 0)) + edited);
  }

  /** Puts text that has come back before what is being typed. */
  public void prepend(String returned) {
    cursor = 0;
    insert(isEmpty() || returned.isEmpty() ? returned : returned + "\n");
    var unused = folds.openEndingAt(cursor); // It has come back to be read and changed.
    cursor = text.length();
  }

  private void insert(String typed) {
    text.insert(cursor, typed);
    folds.inserted(cursor, typed);
    cursor += typed.length();
  }

  /** Ignores keys that do not edit. */
  public void edit(Key key) {
    switch (key.action()) {
      case TEXT -> insert(key.text());
      case NEWLINE -> insert("\n");
      case TAB -> insert(folds.openEndingAt(cursor) ? "" : "\t");
      case YANK -> insert(cut);
      case LEFT -> cursor = previous();
      case RIGHT -> cursor = next();
      case WORD_LEFT -> cursor = wordStart();
      case WORD_RIGHT -> cursor = wordEnd();
      case HOME -> cursor = lineStart(cursor);
      case END -> cursor = lineEnd(cursor);
      case UP -> up();
      case DOWN -> down();
      case BACKSPACE -> remove(lastTyped(), cursor);
      case DELETE, END_OF_INPUT -> remove(cursor, next());
      case CUT_WORD -> cut(wordStart(), cursor);
      case CUT_TO_START ->
          cut(lineStart(cursor) == cursor ? previous() : lineStart(cursor), cursor);
      case CUT_TO_END -> cut(cursor, lineEnd(cursor) == cursor ? next() : lineEnd(cursor));
      default -> {}
    }
  }

  /** At most {@code height} rows around the cursor. */
  public Screen.Frame frame(int width, int height, boolean focused) {
    // The start moves in steps, so that the rows do not wrap anew at each key.
    int from = Math.max(0, folds.away(cursor, -WINDOW - cursor % WINDOW));
    int to = Math.min(text.length(), folds.away(cursor, WINDOW));
    AttributedString before = folds.shown(text, from, cursor);
    // The extra space is for a cursor at the very end to stand on.
    AttributedString all = Rows.join(before, folds.shown(text, cursor, to), Rows.spaces(1));
    List<AttributedString> rows = new ArrayList<>();
    int cursorRow = 0;
    AttributedString beforeCursor = AttributedString.EMPTY;
    for (int start = 0; start < all.length(); ) {
      int end = Rows.end(all, start, width - 2);
      if (start <= before.length() && before.length() < end) {
        cursorRow = rows.size();
        beforeCursor = Rows.row(all, start, before.length());
      }
      rows.add(Rows.row(all, start, end));
      start = end;
    }
    int first = Math.max(0, Math.min(cursorRow - height / 2, rows.size() - height));
    int end = Math.min(rows.size(), first + height);
    List<AttributedString> shown = new ArrayList<>();
    for (int row = first; row < end; row++) {
      boolean hidesMore = (row == first && first > 0) || (row == end - 1 && end < rows.size());
      AttributedString mark =
          row == 0
              ? (focused ? Rows.PROMPT : Style.FAINT.of("› "))
              : Style.FAINT.of(hidesMore ? "⋮ " : "  ");
      shown.add(Rows.join(mark, rows.get(row)));
      if (row == cursorRow) {
        beforeCursor = Rows.join(mark, beforeCursor);
      }
    }
    return new Screen.Frame(shown, cursorRow - first, beforeCursor, focused);
  }

  private void up() {
    int start = lineStart(cursor);
    if (start > 0) {
      moveToLine(lineStart(start - 1));
    } else if (recalled < history.latestFirst().size()) {
      recall(recalled + 1);
    }
  }

  private void down() {
    int end = lineEnd(cursor);
    if (end < text.length()) {
      moveToLine(end + 1);
    } else if (recalled > 0) {
      recall(recalled - 1);
    }
  }

  private void moveToLine(int start) {
    int column = text.codePointCount(lineStart(cursor), cursor);
    cursor =
        folds.before(
            text.offsetByCodePoints(
                start, Math.min(column, text.codePointCount(start, lineEnd(start)))));
  }

  private void recall(int steps) {
    if (recalled == 0) {
      unsent = text();
    }
    recalled = steps;
    replace(steps == 0 ? unsent : history.latestFirst().get(steps - 1));
  }

  public void replace(String whole) {
    text.replace(0, text.length(), whole);
    folds.clear();
    cursor = text.length();
  }

  private void cut(int start, int end) {
    if (start < end) {
      cut = text.substring(start, end);
      remove(start, end);
    }
  }

  private void remove(int start, int end) {
    text.delete(start, end);
    folds.removed(start, end);
    cursor = start;
  }

  /** An accented letter or a joined emoji is one step, however many code points it has. */
  private int previous() {
    int start = Math.max(0, cursor - 64);
    return folds.before(
        start
            + GRAPHEME
                .matcher(text.substring(start, cursor))
                .results()
                .mapToInt(MatchResult::start)
                .max()
                .orElse(0));
  }

  /** In Thai, Hindi, Arabic and the like each mark is a key, which Backspace takes back alone. */
  private int lastTyped() {
    int start = previous();
    return start == cursor
            || isAtFold()
            || TYPED_WHOLE.matcher(text).region(start, cursor).lookingAt()
        ? start
        : text.offsetByCodePoints(cursor, -1);
  }

  private int next() {
    Matcher grapheme = GRAPHEME.matcher(text);
    return grapheme.find(cursor) ? folds.after(grapheme.end()) : cursor;
  }

  private int wordStart() {
    int at = cursor;
    while (at > 0 && Character.isWhitespace(text.charAt(at - 1))) {
      at--;
    }
    while (at > 0 && !Character.isWhitespace(text.charAt(at - 1))) {
      at--;
    }
    return folds.before(at);
  }

  private int wordEnd() {
    Matcher word = WORD.matcher(text);
    return word.find(cursor) ? folds.after(word.end()) : text.length();
  }

  private int lineStart(int at) {
    int end = text.lastIndexOf("\n", at - 1);
    while (folds.hides(end)) {
      end = text.lastIndexOf("\n", folds.before(end) - 1);
    }
    return end + 1;
  }

  private int lineEnd(int at) {
    int end = text.indexOf("\n", at);
    while (folds.hides(end)) {
      end = text.indexOf("\n", folds.after(end + 1));
    }
    return end < 0 ? text.length() : end;
  }
}
