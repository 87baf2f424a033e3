package dev.midturn.front.terminal.overlay;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jline.utils.AttributedString;

/** Shows long texts one at a time, over the whole screen. The transcript goes on underneath. */
public final class Pager implements Overlay {
  /** {@code rows} sets the text for a width. */
  public record Page(AttributedString title, IntFunction<List<AttributedString>> rows) {}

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

  private final List<Page> pages;
  private final String pageNoun;
  private int page;
  private int top;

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
    obey(key.action());
    key.text().chars().forEach(c -> obey(LETTERS.getOrDefault((char) c, Key.Action.UNKNOWN)));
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
    screen.addAll(rows.subList(top, end));
    screen.addAll(Collections.nCopies(room - (end - top), AttributedString.EMPTY));
    List<String> hints = new ArrayList<>(List.of("esc close"));
    if (rows.size() > room) {
      hints.addAll(List.of((top + 1) + "–" + end + " of " + rows.size(), "↑↓ space scroll"));
    }
    if (pages.size() > 1) {
      hints.add("←→ other " + pageNoun);
    }
    screen.add(
        Rows.clip(
            Rows.join(Style.WARNING.of(alert), Rows.hints(hints, width - alert.length())), width));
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
      setWidth = 0;
    }
  }
}
