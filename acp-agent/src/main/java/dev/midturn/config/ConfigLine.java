package dev.midturn.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One line of the config file, read as forgivingly as is unambiguous. */
sealed interface ConfigLine {
  /** Empty, or a comment. */
  record Blank() implements ConfigLine {}

  /** {@code [PROVIDER/NAME]}, or {@code [mcp NAME]}. */
  record Heading(String model) implements ConfigLine {
    /** The name of the MCP server, if the heading is one's. */
    @Nullable String mcpServer() {
      return model.matches("(?i)mcp[\\s./:]+\\S.*")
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
    // A # starts a comment, unless it is in quotes or in the middle of a word.
    line = line.replaceAll("((?<!\\w)(?:\"[^\"]*\"|'[^']*'))|(?:^|\\s)#.*", "$1").strip();
    if (line.isEmpty()) {
      return new Blank();
    }
    if (line.startsWith("[") && line.endsWith("]")) {
      return new Heading(unquote(line.substring(1, line.length() - 1)));
    }
    String[] parts = line.split("[=:]", 2);
    String key = parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    if (parts.length == 2 && key.equals(McpSection.COMMAND)) {
      // In "a b" "c d" the outer quotes belong to different words, so they are left for the shell.
      return new Setting(
          key, parts[1].matches("\\s*([\"']).*\\1.*\\1") ? parts[1].strip() : unquote(parts[1]));
    }
    // Anything else may be a pasted secret, which no error should repeat.
    return parts.length == 2 && key.matches("[a-z.-]{1,32}")
        ? new Setting(key, unquote(parts[1]))
        : new Malformed();
  }

  static String unquote(String typed) {
    return typed.strip().replaceFirst("^[\"'“‘](.*)[\"'”’]$", "$1");
  }
}
