package dev.midturn.tool.file;

import dev.midturn.port.Excerpt;
import java.util.List;

/** Explains an edit whose old text is missing. */
final class MismatchHint {
  private static final int MAX_CANDIDATES = 200;
  private static final int MAX_QUOTED_CHARS = 2000;

  private MismatchHint() {}

  /** Shows what the file has where {@code wanted} seems to have been copied from. */
  static String hint(String text, String wanted) {
    List<String> sought = wanted.strip().lines().map(String::strip).toList();
    int first = sought.isEmpty() ? -1 : text.indexOf(sought.get(0));
    if (first < 0) {
      return wanted.matches("(?s)\\d+\\t.*")
          ? "Leave out the line numbers that read_file shows."
          : "Read the file, and copy the text exactly.";
    }
    int at = first;
    for (int tried = 0; at >= 0 && tried < MAX_CANDIDATES; tried++) {
      if (linesAt(text, at, sought.size()).lines().map(String::strip).toList().equals(sought)) {
        return quote("It differs only in white space from the text", text, at, sought.size());
      }
      at = text.indexOf(sought.get(0), at + 1);
    }
    return quote("Its first line is", text, first, sought.size());
  }

  private static String quote(String finding, String text, int at, int lines) {
    return "%s at line %s, where the file has:\n%s"
        .formatted(
            finding,
            TextStyle.lineAt(text, at),
            Excerpt.abbreviate(linesAt(text, at, lines), MAX_QUOTED_CHARS));
  }

  /** The line that holds {@code offset} and those after it, {@code count} in all. */
  private static String linesAt(String text, int offset, int count) {
    int end = offset;
    for (int i = 0; i < count && end >= 0; i++) {
      end = text.indexOf('\n', end + 1);
    }
    return text.substring(text.lastIndexOf('\n', offset) + 1, end < 0 ? text.length() : end);
  }
}
