package dev.midturn.front.terminal.screen;

import dev.midturn.front.terminal.screen.Key.Action;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What keys mean, however a terminal encodes them: as of old, as xterm or as kitty does. */
final class Keymap {
  static final int SHIFT = 1;
  static final int ALT = 2;
  static final int CTRL = 4;

  private static final int KEYPAD_ENTER = 57414;

  /** Kitty's numbers for keys that type nothing lie in this block. */
  private static final Character.UnicodeBlock FUNCTION_KEYS =
      Character.UnicodeBlock.PRIVATE_USE_AREA;

  /** {@code CODE:SHIFTED:BASE ; MODIFIERS ; CODE}, where anything may be missing. */
  private static final Pattern PARAMETERS =
      Pattern.compile(
          "(\\d{1,7})?(?::\\d*(?::(\\d{1,7}))?)?(?:;(\\d{1,3})?(?::\\d)?(?:;(\\d{1,7}))?)?");

  private Keymap() {}

  /** The key of a control sequence, such as "1;3" and 'A' for Alt+Up. */
  static Key ofSequence(String parameters, int last) {
    Matcher parts = PARAMETERS.matcher(parameters);
    if (!parts.matches()) {
      return Key.of(Action.UNKNOWN);
    }
    int code = number(parts.group(1), 0);
    int modifiers = (number(parts.group(3), 1) - 1) & (SHIFT | ALT | CTRL);
    if (last == 'u') { // On another layout than Latin, Ctrl+C is where C would be.
      return ofCharacter(
          modifiers > SHIFT && code > 127 ? number(parts.group(2), code) : code, modifiers);
    } else if (last == '~' && code == 27) {
      return ofCharacter(number(parts.group(4), 0), modifiers);
    }
    return Key.of(
        switch (last) {
          case 'A' -> (modifiers & ALT) != 0 ? Action.TAKE_BACK : Action.UP;
          case 'B' -> Action.DOWN;
          case 'C' -> modifiers > SHIFT ? Action.WORD_RIGHT : Action.RIGHT;
          case 'D' -> modifiers > SHIFT ? Action.WORD_LEFT : Action.LEFT;
          case 'H' -> Action.HOME;
          case 'F' -> Action.END;
          case '~' ->
              switch (code) {
                case 1, 7 -> Action.HOME;
                case 4, 8 -> Action.END;
                case 3 -> Action.DELETE;
                case 5 -> Action.PAGE_UP;
                case 6 -> Action.PAGE_DOWN;
                default -> Action.UNKNOWN;
              };
          default -> Action.UNKNOWN;
        });
  }

  static Key ofCharacter(int code, int modifiers) {
    if (code == '\r' || code == KEYPAD_ENTER) {
      return Key.of(modifiers == 0 ? Action.ENTER : Action.NEWLINE);
    } else if (code == 0x1b) {
      return Key.of(Action.ESCAPE);
    } else if (code == 0x7f || code == '\b') {
      return Key.of(modifiers > SHIFT ? Action.CUT_WORD : Action.BACKSPACE);
    } else if (code < ' ') {
      return Key.of(withControl(code + 'a' - 1));
    } else if ((modifiers & CTRL) != 0) {
      return Key.of(withControl(code));
    } else if ((modifiers & ALT) != 0) {
      return Key.of(
          code == 'b' ? Action.WORD_LEFT : code == 'f' ? Action.WORD_RIGHT : Action.UNKNOWN);
    }
    return Character.isValidCodePoint(code)
            && !FUNCTION_KEYS.equals(Character.UnicodeBlock.of(code))
        ? Key.text(Character.toString(code))
        : Key.of(Action.UNKNOWN);
  }

  private static Action withControl(int letter) {
    return switch (letter) {
      case 'a' -> Action.HOME;
      case 'b' -> Action.LEFT;
      case 'c' -> Action.INTERRUPT;
      case 'd' -> Action.END_OF_INPUT;
      case 'e' -> Action.END;
      case 'f' -> Action.RIGHT;
      case 'g' -> Action.FOLLOW_UP;
      case 'h' -> Action.BACKSPACE;
      case 'i' -> Action.TAB;
      case 'j' -> Action.NEWLINE;
      case 'k' -> Action.CUT_TO_END;
      case 'l' -> Action.CLEAR_SCREEN;
      case 'n' -> Action.DOWN;
      case 'o' -> Action.SWITCH_FOCUS;
      case 'p' -> Action.UP;
      case 'q' -> Action.SHOW_QUEUE;
      case 'r' -> Action.SEARCH_HISTORY;
      case 't' -> Action.SHOW_OUTPUT;
      case 'u' -> Action.CUT_TO_START;
      case 'w' -> Action.CUT_WORD;
      case 'x' -> Action.EXTERNAL_EDITOR;
      case 'y' -> Action.YANK;
      case 'z' -> Action.SUSPEND;
      case '[' -> Action.ESCAPE;
      default -> Action.UNKNOWN;
    };
  }

  private static int number(@Nullable String digits, int fallback) {
    return digits == null ? fallback : Integer.parseInt(digits);
  }
}
