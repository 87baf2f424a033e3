package dev.midturn.front.terminal.overlay;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** What is being looked for in the pager, whatever its case. */
final class PagerSearch {
  private final StringBuilder typed = new StringBuilder();
  private @Nullable Pattern wanted;
  private boolean typing;
  private boolean missed;

  boolean isTyping() {
    return typing;
  }

  void begin() {
    typed.setLength(0);
    typing = true;
  }

  /** Returns whether the key has started a search. */
  boolean press(Key key) {
    switch (key.action()) {
      case TEXT -> typed.append(key.text().replace('\n', ' '));
      case BACKSPACE ->
          typed.setLength(typed.isEmpty() ? 0 : typed.offsetByCodePoints(typed.length(), -1));
      case ESCAPE -> typing = false;
      case ENTER -> {
        typing = false;
        wanted =
            typed.isEmpty()
                ? null
                : Pattern.compile(
                    typed.toString(),
                    Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return wanted != null;
      }
      default -> {}
    }
    return false;
  }

  boolean matches(AttributedString row) {
    return wanted != null && wanted.matcher(row).find();
  }

  void setMissed(boolean value) {
    missed = value;
  }

  AttributedString marked(AttributedString row) {
    return wanted == null ? row : row.styleMatches(wanted, AttributedStyle.INVERSE);
  }

  AttributedString prompt() {
    return Style.PLAIN.of("/" + typed);
  }

  String hint() {
    return wanted == null ? "/ search" : missed ? "no more matches" : "n N other match";
  }
}
