package dev.midturn.config;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in the variables in a setting, as other programs' MCP settings spell them: {@code ${NAME}},
 * {@code ${env:NAME}}, {@code ${NAME:-default}}, and {@code $NAME} as the last word.
 */
public final class Placeholders {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\$\\{(?:env:)?([A-Za-z_][\\w:]*?)(?::-([^}]*))?}|(?<!\\S)\\$([A-Z_][A-Z0-9_]*)$");

  private Placeholders() {}

  /**
   * Returns {@code setting} with the values of {@code env} in it.
   *
   * @throws ConfigException if it names a variable that is not set
   */
  public static String fill(Value setting, Map<String, String> env) {
    return PLACEHOLDER
        .matcher(setting.text())
        .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, setting, env)));
  }

  static boolean occurIn(String text) {
    return PLACEHOLDER.matcher(text).find();
  }

  private static String valueOf(MatchResult found, Value setting, Map<String, String> env) {
    String name = found.group(1) == null ? found.group(3) : found.group(1);
    String value = env.get(name);
    if (found.group(2) != null && (value == null || value.isEmpty())) {
      return found.group(2);
    } else if (value == null) {
      throw new ConfigException(
          setting.origin() + " needs the variable " + name + ", which is not set");
    }
    return value;
  }
}
