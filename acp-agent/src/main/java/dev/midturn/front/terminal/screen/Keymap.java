package dev.midturn.front.terminal.screen;

import dev.midturn.front.terminal.screen.Key.Action;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What keys mean, however a terminal encodes them: the classic way, xterm's or kitty's. */
final class Keymap {
  static final int SHIFT = 1;
  static final int ALT = 2;
  static final int CTRL = 4;

  /** Kitty numbers the keypad's keys in a row: first those that type, then those that move. */
  private static final int KEYPAD_START = 57399;

  private static final String KEYPAD_CHARACTERS = "0123456789./*-+\r=,";

  /** How the same keys outside the keypad end their sequences. */
  private static final List<String> KEYPAD_MOVES =
      List.of("1D", "1C", "1A", "1B", "5~", "6~", "1H", "1F", "2~", "3~");

  private static final String QWERTY = "qwertyuiopasdfghjklzxcvbnm";

  /** What those keys type in Russian, Ukrainian, Greek, Hebrew, Arabic, Korean and Thai. */
  private static final List<String> OTHER_LAYOUTS =
      List.of(
          "йцукенгшщзфывапролдячсмить",
          "йцукенгшщзфівапролдячсмить",
          ";ςερτυθιοπασδφγηξκλζχψωβνμ",
          "/'קראטוןםפשדגכעיחלךזסבהנמצ",
          "ضصثقفغعهخحشسيبلاتنمئءؤرﻻىة",
          "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
          "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท");

  /** A control character as either protocol reports it, such as Ctrl+J for a line feed. */
  private static final Pattern ENCODED_CONTROL =
      Pattern.compile("\033\\[(?:27;([15]);(\\d{1,3})~|(\\d{1,3})(?:;([15]))?u)");

  /** Kitty's numbers for keys that type nothing lie in this block. */
  private static final Character.UnicodeBlock FUNCTION_KEYS =
      Character.UnicodeBlock.PRIVATE_USE_AREA;

  /** {@code CODE:SHIFTED:BASE ; MODIFIERS ; CODE}, where anything may be missing. */
  private static final Pattern PARAMETERS =
      Pattern.compile(
          "(\\d{1,7})?(?::(\\d{1,7})?(?::(\\d{1,7}))?)?(?:;(\\d{1,3})?(?::\\d)?(?:;(\\d{1,7}))?)?");

  private Keymap() {}

  /** The key of a control sequence, such as "1;3" and 'A' for Alt+Up. */
  static Key ofSequence(String parameters, int last) {
    Matcher parts = PARAMETERS.matcher(parameters);
    if (!parts.matches()) {
      return Key.of(Action.UNKNOWN);
    }
    int code = number(parts.group(1), 0);
    int modifiers = (number(parts.group(4), 1) - 1) & (SHIFT | ALT | CTRL);
    if (last == 'u' && modifiers == SHIFT) {
      return ofCode(number(parts.group(2), Character.toUpperCase(code)), modifiers);
    } else if (last == 'u') {
      return ofCode(
          modifiers > SHIFT && code > 127 ? number(parts.group(3), code) : code, modifiers);
    } else if (last == '~' && code == 27) {
      return ofCode(number(parts.group(5), 0), modifiers);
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

  /** Undoes what tmux does to a paste, whose control characters it reports as pressed keys. */
  static String decodePaste(String pasted) {
    return ENCODED_CONTROL
        .matcher(pasted)
        .replaceAll(
            key -> {
              int code = Integer.parseInt(key.group(2) == null ? key.group(3) : key.group(2));
              boolean control = "5".equals(key.group(1)) || "5".equals(key.group(4));
              return Matcher.quoteReplacement(
                  control || code < ' ' ? Character.toString(code & 0x1f) : key.group());
            });
  }

  /** A key as the two protocols number it. */
  private static Key ofCode(int code, int modifiers) {
    int keypad = code - KEYPAD_START;
    int move = keypad - KEYPAD_CHARACTERS.length();
    if (keypad >= 0 && move < 0) {
      return ofCharacter(KEYPAD_CHARACTERS.charAt(keypad), modifiers);
    } else if (move >= 0 && move < KEYPAD_MOVES.size()) {
      String usual = KEYPAD_MOVES.get(move);
      return ofSequence(usual.charAt(0) + ";" + (modifiers + 1), usual.charAt(1));
    }
    return ofCharacter(modifiers > SHIFT ? onQwerty(Character.toLowerCase(code)) : code, modifiers);
  }

  /** A shortcut goes by where its key lies, so Ctrl+C works on a layout that has no C. */
  private static int onQwerty(int letter) {
    return OTHER_LAYOUTS.stream()
        .mapToInt(layout -> layout.indexOf(letter))
        .filter(place -> place >= 0 && letter > 127)
        .map(QWERTY::charAt)
        .findFirst()
        .orElse(letter);
  }

  static Key ofCharacter(int code, int modifiers) {
    if (code == '\r') {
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
      case 'h', '8', '?' -> Action.BACKSPACE;
      case 'i' -> Action.TAB;
      case 'j' -> Action.NEWLINE;
      case 'k' -> Action.CUT_TO_END;
      case 'l' -> Action.CLEAR_SCREEN;
      case 'm' -> Action.ENTER;
      case 'n' -> Action.DOWN;
      case 'o' -> Action.SWITCH_FOCUS;
      case 'p' -> Action.UP;
      case 'q' -> Action.SHOW_QUEUE;
      case 'r' -> Action.SEARCH_HISTORY;
      case 't' -> Action.SHOW_OUTPUT;
      case 'u' -> Action.CUT_TO_START;
      case 'v' -> Action.PASTE_IMAGE;
      case 'w' -> Action.CUT_WORD;
      case 'x' -> Action.EXTERNAL_EDITOR;
      case 'y' -> Action.YANK;
      case 'z' -> Action.SUSPEND;
      case '[', '3' -> Action.ESCAPE;
      default -> Action.UNKNOWN;
    };
  }

  private static int number(@Nullable String digits, int fallback) {
    return digits == null ? fallback : Integer.parseInt(digits);
  }
}
