package dev.midturn.front.terminal.overlay;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Shows long texts one at a time, over the whole screen. The transcript goes on underneath. */
public final class Pager implements Overlay {
  /** {@code rows} sets the text for a width. A page of several files says which rows start one. */
  public record Page(
      AttributedString title,
      IntFunction<List<AttributedString>> rows,
      @Nullable Predicate<AttributedString> startsFile) {
    public Page(AttributedString title, IntFunction<List<AttributedString>> rows) {
      this(title, rows, null);
    }
  }

  /** The letters that {@code less} has taught people. */
  private static final Map<Character, Key.Action> LETTERS =
      Map.of(
          'q', Key.Action.ESCAPE,
          'j', Key.Action.DOWN,
          'k', Key.Action.UP,
          ' ', Key.Action.PAGE_DOWN,
          'b', Key.Action.PAGE_UP,
          'g', Key.Action.HOME,
          'G', Key.Action.END);

  private final PagerSearch search = new PagerSearch();
  private final List<Page> pages;
  private final String pageNoun;
  private int page;
  private int top;

  /** The row of the latest match. Near the end of the page it is not the top one. */
  private int found;

  /** The page as it was last set, for {@link #setWidth} columns; that is 0 if it is out of date. */
  private List<AttributedString> rows = List.of();

  private int setWidth;
  private int room = 1;
  private boolean done;

  /** {@code pageNoun} says what Left and Right go to, such as "file". */
  public Pager(List<Page> pages, int first, String pageNoun) {
    this.pages = pages;
    this.page = first;
    this.pageNoun = pageNoun;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public void press(Key key) {
    if (search.isTyping()) {
      if (search.press(key)) {
        find(top, 1);
      }
      return;
    }
    obey(key.action());
    for (int i = 0; i < key.text().length(); i++) {
      type(key.text().charAt(i));
    }
  }

  /** The text has grown. If its end was in sight, it stays so. */
  public void refresh() {
    if (setWidth != 0 && top + room >= rows.size()) {
      obey(Key.Action.END);
    }
    setWidth = 0;
  }

  private void type(char letter) {
    if (search.isTyping()) {
      var unused = search.press(Key.text(String.valueOf(letter)));
      return;
    }
    switch (letter) {
      case '/' -> search.begin();
      case 'n' -> find(found + 1, 1);
      case 'N' -> find(found - 1, -1);
      case ']' -> goToFile(1);
      case '[' -> goToFile(-1);
      default -> obey(LETTERS.getOrDefault(letter, Key.Action.UNKNOWN));
    }
  }

  private void find(int from, int step) {
    OptionalInt match = firstRow(from, step, search::matches);
    search.setMissed(match.isEmpty());
    found = match.orElse(found);
    top = match.orElse(top);
  }

  private void goToFile(int step) {
    Predicate<AttributedString> startsFile = pages.get(page).startsFile();
    if (startsFile != null) {
      top = firstRow(top + step, step, startsFile).orElse(top);
    }
  }

  private OptionalInt firstRow(int from, int step, Predicate<AttributedString> wanted) {
    return IntStream.iterate(from, i -> i >= 0 && i < rows.size(), i -> i + step)
        .filter(i -> wanted.test(rows.get(i)))
        .findFirst();
  }

  /** Exactly {@code height} rows. {@code alert} is news from under the pager, or empty. */
  public List<AttributedString> rows(int width, int height, String alert) {
    if (width != setWidth) {
      rows = pages.get(page).rows().apply(width);
      setWidth = width;
    }
    room = Math.max(1, height - 2);
    top = Math.max(0, Math.min(top, rows.size() - room));
    int end = Math.min(rows.size(), top + room);
    List<AttributedString> screen = new ArrayList<>();
    String place = pages.size() == 1 ? "" : (page + 1) + "/" + pages.size() + " ";
    screen.add(Rows.clip(Rows.join(Style.USER.of(place), pages.get(page).title()), width));
    rows.subList(top, end).stream().map(search::marked).forEach(screen::add);
    screen.addAll(Collections.nCopies(room - (end - top), AttributedString.EMPTY));
    List<String> hints = new ArrayList<>(List.of("esc close"));
    if (rows.size() > room) {
      hints.addAll(List.of((top + 1) + "–" + end + " of " + rows.size(), "↑↓ space scroll"));
    }
    if (pages.size() > 1) {
      hints.add("←→ other " + pageNoun);
    }
    if (pages.get(page).startsFile() != null) {
      hints.add("] [ other file");
    }
    hints.add(search.hint());
    AttributedString footer =
        search.isTyping() ? search.prompt() : Rows.hints(hints, width - alert.length());
    screen.add(Rows.clip(Rows.join(Style.WARNING.of(alert), footer), width));
    return Rows.last(screen, height);
  }

  private void obey(Key.Action action) {
    switch (action) {
      case ESCAPE, SHOW_OUTPUT -> done = true;
      case UP -> top = Math.max(0, top - 1);
      case DOWN, ENTER -> top++;
      case PAGE_UP -> top = Math.max(0, top - room);
      case PAGE_DOWN -> top += room;
      case HOME -> top = 0;
      case END -> top = Integer.MAX_VALUE / 2; // The next frame finds the real end.
      case LEFT -> turnTo(page - 1);
      case RIGHT -> turnTo(page + 1);
      default -> {}
    }
  }

  private void turnTo(int wanted) {
    if (wanted >= 0 && wanted < pages.size()) {
      page = wanted;
      top = 0;
      found = -1;
      setWidth = 0;
    }
  }
}
