package dev.midturn.tool.prompt;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields between two {@code ---} lines at the start of a Markdown file, and the text after
 * them. They are not read as YAML, because a description with a colon in it is common and is not
 * YAML.
 */
record FrontMatter(Map<String, String> fields, String body) {
  private static final Pattern BLOCK =
      Pattern.compile("(?sm)\\A\\s*+---[ \\t]*\\n(.*?)^---[ \\t]*$");

  static FrontMatter of(String saved) {
    String text = saved.replaceAll("\\R", "\n").replace('\u00a0', ' ');
    Matcher block = BLOCK.matcher(text);
    if (!block.find()) {
      return new FrontMatter(Map.of(), text);
    }
    Map<String, String> fields = new HashMap<>();
    // A field goes on for as long as its lines are indented.
    for (String field : block.group(1).split("\\n(?=\\S)", -1)) {
      String[] parts = field.split(":", 2);
      if (parts.length == 2) {
        fields.putIfAbsent(
            parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-'),
            parts[1]
                .replaceFirst("^\\s*[>|][+-]?[ \\t]*\\n", "")
                .replaceAll("\\s+", " ")
                .strip()
                .replaceFirst("^([\"'])(.*)\\1$", "$2"));
      }
    }
    return new FrontMatter(fields, text.substring(block.end()));
  }

  /** Empty if it is missing. */
  String text(String name) {
    return fields.getOrDefault(name, "");
  }

  boolean flag(String name, boolean usual) {
    String value = text(name);
    return value.isEmpty() ? usual : value.matches("(?i)[\"']?(true|yes|on|1)\\b.*");
  }
}
