package dev.midturn.front.acp.v2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.midturn.protocol.content.ToolCallContent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A change to one file as git writes it, but with its absolute path and no prefixes. */
final class GitPatch {
  private static final int CONTEXT = 3;

  /** Past this many lines on both sides, finding the smallest diff could take seconds. */
  private static final int MAX_COMPARED_LINES = 2_000;

  private static final Pattern AFTER_NEWLINE = Pattern.compile("(?<=\n)");
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d+),(\\d+) \\+(\\d+),(\\d+) @@");

  private GitPatch() {}

  /**
   * The diff of a large file holds only the part that changes, so {@code firstChangedLine}, if it
   * is known, says where that is in the file.
   */
  static String of(ToolCallContent.Diff diff, @Nullable Integer firstChangedLine) {
    List<String> before = lines(requireNonNullElse(diff.oldText(), ""));
    List<String> after = lines(diff.newText());
    int head = sameLines(before, after);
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
    UnifiedDiffUtils.generateUnifiedDiff("", "", before, patch(before, after, head), CONTEXT)
        .stream()
        .skip(2)
        .forEach(line -> text.append(finished(line, shift)));
    return text.toString();
  }

  private static Patch<String> patch(List<String> before, List<String> after, int head) {
    int tail = 0;
    while (head + tail < Math.min(before.size(), after.size())
        && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
      tail++;
    }
    List<String> removed = before.subList(head, before.size() - tail);
    List<String> added = after.subList(head, after.size() - tail);
    if (!removed.isEmpty()
        && !added.isEmpty()
        && removed.size() + added.size() <= 2 * MAX_COMPARED_LINES) {
      return DiffUtils.diff(before, after);
    }
    Patch<String> whole = new Patch<>();
    whole.addDelta(new ChangeDelta<>(new Chunk<>(head, removed), new Chunk<>(head, added)));
    return whole;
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

  /** Each keeps its line ending, so that a change to that alone is a change. */
  private static List<String> lines(String text) {
    return text.isEmpty() ? List.of() : AFTER_NEWLINE.splitAsStream(text).toList();
  }

  private static int sameLines(List<String> before, List<String> after) {
    int same = 0;
    while (same < Math.min(before.size(), after.size())
        && before.get(same).equals(after.get(same))) {
      same++;
    }
    return same;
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
