package dev.midturn.front.terminal.screen;

/**
 * A key by what it means here.
 *
 * @param text what {@link Action#TEXT} inserts: one character, or a whole pasted block
 * @param nanos when it was read, by {@link System#nanoTime}
 */
public record Key(Action action, String text, long nanos) {
  public enum Action {
    TEXT,
    ENTER,
    FOLLOW_UP,
    NEWLINE,
    ESCAPE,
    TAKE_BACK,
    SWITCH_FOCUS,
    INTERRUPT,
    END_OF_INPUT,
    SUSPEND,
    CLEAR_SCREEN,
    SEARCH_HISTORY,
    SHOW_OUTPUT,
    SHOW_QUEUE,
    EXTERNAL_EDITOR,
    PASTE_IMAGE,
    TAB,
    PAGE_UP,
    PAGE_DOWN,
    UP,
    DOWN,
    LEFT,
    RIGHT,
    WORD_LEFT,
    WORD_RIGHT,
    HOME,
    END,
    BACKSPACE,
    DELETE,
    CUT_WORD,
    CUT_TO_START,
    CUT_TO_END,
    YANK,
    UNKNOWN
  }

  public static Key of(Action action) {
    return new Key(action, "", System.nanoTime());
  }

  public static Key text(String text) {
    return new Key(Action.TEXT, text, System.nanoTime());
  }

  public boolean sends() {
    return action == Action.ENTER || action == Action.FOLLOW_UP;
  }
}
