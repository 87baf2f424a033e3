package dev.midturn.tool.search;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A regular expression whose matching ends with its {@link TimedScan}.
 *
 * <p>The JDK's matcher cannot be interrupted, but the text that it reads can throw. A pattern such
 * as {@code (|)(|)(|)…} backtracks without reading, so an empty lookahead follows each repeat and
 * ends each group. It always holds, and with transparent bounds it asks the text for its length.
 */
final class StoppablePattern {
  private static final String CHECKPOINT = "(?=)";
  private static final String QUOTED = "\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPxNb]\\{[^}]*}|\\\\c?.";
  private static final String CLASS_START = "\\[\\^?+]?+";

  private static final Pattern IN_CLASS =
      Pattern.compile(QUOTED + "|" + CLASS_START + "|.", Pattern.DOTALL);
  private static final Pattern OUTSIDE_CLASS =
      Pattern.compile(
          QUOTED
              + "|"
              + CLASS_START
              + "|\\(\\s*\\?(?:[a-zA-Z-]*\\))?|(?<repeat>[?*+{](?:(?<=\\{)[^}]*})?(?:\\s*[?+])?)|.",
          Pattern.DOTALL);
  private static final Pattern ALLOWS_COMMENTS = Pattern.compile("\\(\\?[a-zA-Z]*x");

  private final Pattern pattern;

  StoppablePattern(String regex, int flags) {
    // Compiled as it stands first, because a checkpoint could mend a mistake or hide it.
    pattern = Pattern.compile(withCheckpoints(Pattern.compile(regex, flags).pattern()), flags);
  }

  /** Reset it only to text that {@link TimedScan#guard} has wrapped. */
  Matcher matcher() {
    return pattern.matcher("").useTransparentBounds(true);
  }

  private static String withCheckpoints(String regex) {
    boolean comments = ALLOWS_COMMENTS.matcher(regex).find();
    StringBuilder checked = new StringBuilder();
    int depth = 0;
    for (int at = 0; at < regex.length(); ) {
      Matcher next = (depth > 0 ? IN_CLASS : OUTSIDE_CLASS).matcher(regex);
      String token = next.find(at) ? next.group() : regex.substring(at);
      boolean repeat = depth == 0 && next.group("repeat") != null;
      if (token.startsWith("[")) {
        depth++;
      } else if (depth > 0) {
        depth -= token.equals("]") ? 1 : 0;
      } else if (comments && token.equals("#")) {
        int lineEnd = regex.indexOf('\n', at);
        token = regex.substring(at, lineEnd < 0 ? regex.length() : lineEnd);
      } else if (token.equals(")")) {
        checked.append(CHECKPOINT);
      }
      checked.append(token).append(repeat ? CHECKPOINT : "");
      at += token.length();
    }
    return checked.toString();
  }
}
