package dev.midturn.front.acp.v2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.UnifiedDiff;
import dev.midturn.protocol.content.ToolCallContent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A change to one file as git writes it, but with its absolute path and no prefixes. */
final class GitPatch {
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d+),(\\d+) \\+(\\d+),(\\d+) @@");

  private GitPatch() {}

  /**
   * The diff of a large file holds only the part that changes, so {@code firstChangedLine}, if it
   * is known, says where that is in the file.
   */
  static String of(ToolCallContent.Diff diff, @Nullable Integer firstChangedLine) {
    List<String> before = UnifiedDiff.lines(requireNonNullElse(diff.oldText(), ""));
    List<String> after = UnifiedDiff.lines(diff.newText());
    int head = UnifiedDiff.sameLines(before, after);
    int shift = firstChangedLine == null ? 0 : Math.max(0, firstChangedLine - 1 - head);
    String path = quoted(diff.path());
    StringBuilder text = new StringBuilder("diff --git " + path + " " + path + "\n");
    if (diff.oldText() == null) {
      text.append("new file mode 100644\n");
    }
    // Git ends a name that has a space with a tab.
    String name = path.contains(" ") ? path + "\t" : path;
    text.append("--- ").append(diff.oldText() == null ? "/dev/null" : name);
    text.append("\n+++ ").append(name).append('\n');
    UnifiedDiff.hunks(before, after).forEach(line -> text.append(finished(line, shift)));
    return text.toString();
  }

  private static String finished(String line, int shift) {
    Matcher hunk = HUNK.matcher(line);
    if (hunk.matches()) {
      return "@@ -%s +%s @@\n"
          .formatted(
              range(hunk.group(1), hunk.group(2), shift),
              range(hunk.group(3), hunk.group(4), shift));
    }
    return line.endsWith("\n") ? line : line + "\n\\ No newline at end of file\n";
  }

  /**
   * With context, only a side that has no lines at all is empty. It is named by the line before.
   */
  private static String range(String start, String length, int shift) {
    return (length.equals("0") ? shift : Integer.parseInt(start) + shift) + "," + length;
  }

  private static String quoted(String path) {
    StringBuilder escaped = new StringBuilder();
    for (byte signed : path.getBytes(UTF_8)) {
      int c = signed & 0xff;
      if (c == '"' || c == '\\') {
        escaped.append('\\').append((char) c);
      } else if (c < ' ' || c > '~') {
        escaped.append("\\%03o".formatted(c));
      } else {
        escaped.append((char) c);
      }
    }
    return path.contentEquals(escaped) ? path : "\"" + escaped + "\"";
  }
}
