package dev.midturn.tool.file;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.ToolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One edit of a text. It matches whatever the line ends are, and keeps them. */
record Replacement(
    @SerializedName("old_text") String oldText,
    @SerializedName("new_text") String newText,
    @SerializedName("replace_all") @Nullable Boolean replaceAll) {
  private static final int MAX_LISTED_MATCHES = 5;
  private static final int MAX_MATCHES = 10_000;

  /** {@code name} is the file's, for the errors. */
  String applyTo(String text, String name, ChangedLines lines) throws ToolException {
    String wanted = TextStyle.plain(oldText);
    String replacement = TextStyle.plain(newText);
    if (wanted.isEmpty()) {
      throw new ToolException("old_text is empty. To create or fill a file, use write_file.");
    } else if (wanted.equals(replacement)) {
      throw new ToolException("old_text and new_text are the same, so nothing would change.");
    }
    boolean anyCrlf = text.contains("\r\n");
    StringBuilder changed = new StringBuilder();
    int plainEnd = 0;
    int end = TextStyle.textStart(text);
    changed.append(text, 0, end);
    String plain = TextStyle.plain(text);
    List<Integer> matches = matches(plain, wanted, name);
    for (int match : matches) {
      int start = TextStyle.advance(text, end, match - plainEnd);
      changed.append(text.substring(end, start));
      plainEnd = match + wanted.length();
      end = TextStyle.advance(text, start, wanted.length());
      changed.append(
          TextStyle.keepLineEnds(
              text.substring(start, end), replacement, anyCrlf && TextStyle.isCrlfAt(text, end)));
      if (changed.length() > TextFiles.MAX_BYTES) {
        throw new ToolException(name + " would be over 4 MiB. Write it with a command.");
      }
    }
    lines.replaced(plain, matches, wanted, replacement);
    return changed.append(text.substring(end)).toString();
  }

  private List<Integer> matches(String text, String wanted, String name) throws ToolException {
    boolean all = requireNonNullElse(replaceAll, false);
    int limit = all ? MAX_MATCHES : MAX_LISTED_MATCHES;
    List<Integer> matches = new ArrayList<>();
    for (int at = text.indexOf(wanted);
        at >= 0 && matches.size() <= limit;
        at = text.indexOf(wanted, at + (all ? wanted.length() : 1))) {
      matches.add(at);
    }
    if (matches.isEmpty()) {
      throw new ToolException(
          "old_text was not found in " + name + ". " + MismatchHint.hint(text, wanted));
    } else if (matches.size() > MAX_MATCHES) {
      throw new ToolException("old_text occurs over 10,000 times in " + name + ". Use a command.");
    } else if (matches.size() > 1 && !all) {
      String lines =
          matches.stream()
              .limit(MAX_LISTED_MATCHES)
              .map(at -> String.valueOf(TextStyle.lineAt(text, at)))
              .collect(joining(", ", "", matches.size() > MAX_LISTED_MATCHES ? " and more" : ""));
      throw new ToolException(
          "old_text occurs more than once in %s, at lines %s. Add the lines around it to pick one, or set replace_all."
              .formatted(name, lines));
    }
    return matches;
  }
}
