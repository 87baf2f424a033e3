package dev.midturn.config;

import java.util.Locale;

/** One line of the config file, read as forgivingly as is unambiguous. */
sealed interface ConfigLine {
  /** Empty, or a comment. */
  record Blank() implements ConfigLine {}

  /** {@code [PROVIDER/NAME]}. */
  record Heading(String model) implements ConfigLine {}

  /** {@code key = value}, with the key in its standard spelling. */
  record Setting(String key, String value) implements ConfigLine {}

  record Malformed() implements ConfigLine {}

  static ConfigLine parse(String typed) {
    // Text copied from a web page or saved by Notepad has no-break spaces and a BOM.
    String line = typed.replace('\u00a0', ' ').replace('\ufeff', ' ').strip();
    if (line.startsWith(";") || line.startsWith("//")) {
      return new Blank();
    }
    line = line.replaceFirst("(^|\\s)#.*", "").strip();
    if (line.isEmpty()) {
      return new Blank();
    }
    if (line.startsWith("[") && line.endsWith("]")) {
      return new Heading(unquote(line.substring(1, line.length() - 1)));
    }
    String[] parts = line.split("[=:]", 2);
    String key = parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    // Anything else may be a pasted secret, which no error should repeat.
    return parts.length == 2 && key.matches("[a-z.-]{1,32}")
        ? new Setting(key, unquote(parts[1]))
        : new Malformed();
  }

  private static String unquote(String typed) {
    return typed.strip().replaceFirst("^[\"'“‘](.*)[\"'”’]$", "$1");
  }
}
