package dev.midturn.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of the config file, read as forgivingly as is unambiguous. The usual lines need no
 * regular expression, since the first of those would add a fifth to the start.
 */
sealed interface ConfigLine {
  /** Empty, or a comment. */
  record Blank() implements ConfigLine {}

  /** {@code [PROVIDER/NAME]}, or {@code [mcp NAME]}. */
  record Heading(String model) implements ConfigLine {
    /** The name of the MCP server, if the heading is one's. */
    @Nullable String mcpServer() {
      return model.regionMatches(true, 0, "mcp", 0, 3) && model.matches("(?i)mcp[\\s./:]+\\S.*")
          ? unquote(model.substring(3).replaceFirst("^[\\s./:]+", ""))
          : null;
    }
  }

  /** {@code key = value}, with the key in its standard spelling. */
  record Setting(String key, String value) implements ConfigLine {}

  record Malformed() implements ConfigLine {}

  static ConfigLine parse(String typed) {
    // Text copied from a web page or saved by Notepad has no-break spaces and a BOM.
    String line = typed.replace('\u00a0', ' ').replace('\ufeff', ' ').strip();
    if (line.startsWith(";") || line.startsWith("//")) {
      return new Blank();
    }
    line = withoutComment(line).strip();
    if (line.isEmpty()) {
      return new Blank();
    }
    if (line.startsWith("[") && line.endsWith("]")) {
      return new Heading(unquote(line.substring(1, line.length() - 1)));
    }
    String[] parts = line.split(":", 2);
    if (parts[0].contains("=")) {
      parts = line.split("=", 2);
    }
    String key = parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    if (parts.length == 2 && key.equals(McpSection.COMMAND)) {
      // Quotes at both ends may belong to two words, and are then the shell's to read.
      return new Setting(
          key, parts[1].matches("\\s*([\"']).*\\1.*\\1") ? parts[1].strip() : unquote(parts[1]));
    }
    // Anything else may be a pasted secret, which no error should repeat.
    return parts.length == 2 && isKey(key) ? new Setting(key, unquote(parts[1])) : new Malformed();
  }

  static String unquote(String typed) {
    String text = typed.strip();
    int last = text.length() - 1;
    boolean quoted =
        last > 0 && "\"'“‘".indexOf(text.charAt(0)) >= 0 && "\"'”’".indexOf(text.charAt(last)) >= 0;
    return quoted ? text.substring(1, last) : text;
  }

  private static String withoutComment(String line) {
    for (int mark = line.indexOf('#'); mark >= 0; mark = line.indexOf('#', mark + 1)) {
      if (mark == 0 || " \t\n\u000B\f\r".indexOf(line.charAt(mark - 1)) >= 0) {
        return line.substring(0, mark);
      }
    }
    return line;
  }

  private static boolean isKey(String word) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if ((c < 'a' || c > 'z') && c != '.' && c != '-') {
        return false;
      }
    }
    return !word.isEmpty() && word.length() <= 32;
  }
}
