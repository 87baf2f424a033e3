package dev.midturn.tool.file;

import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.Arguments;
import java.util.ArrayList;
import java.util.List;

/** Replaces one exact piece of a file, and leaves every other byte as it was. */
public record EditFileTool(WorkspaceBoundary boundary, TextFiles files, SeenFiles seen)
    implements Tool {
  private static final int MAX_LISTED_MATCHES = 5;
  private static final Spec SPEC =
      new Spec(
          "edit_file",
          "Replace one piece of a file. old_text must occur exactly once, white space included.",
          """
          {"type":"object","required":["path","old_text","new_text"],"properties":{
           "path":{"type":"string","description":"Relative to the workspace"},
           "old_text":{"type":"string"},
           "new_text":{"type":"string"}}}
          """,
          Effect.EDIT);

  record Args(
      String path,
      @SerializedName("old_text") String oldText,
      @SerializedName("new_text") String newText) {}

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    String wanted = TextStyle.plain(args.oldText());
    String replacement = TextStyle.plain(args.newText());
    if (wanted.isEmpty()) {
      throw new ToolException("old_text is empty. To create or fill a file, use write_file.");
    }
    if (wanted.equals(replacement)) {
      throw new ToolException("old_text and new_text are the same, so nothing would change.");
    }
    WorkspacePath path = boundary.resolveForWriting(args.path());
    FileSnapshot before = files.snapshotToChange(path, abort);
    String text = before.text();
    if (text == null) {
      throw new ToolException(path.name() + " does not exist. To create it, use write_file.");
    }
    // Even whether old_text occurs would tell the model something of a secret.
    if (boundary.secrets().includes(path) && !seen.hasOpened(path, text)) {
      throw new ToolException(
          path.name() + " may hold secrets. Read it as it is now first, which asks the user.");
    }
    int match = onlyMatch(TextStyle.plain(text), wanted, path.name());
    int start = TextStyle.rawOffset(text, match);
    int end = TextStyle.rawOffset(text, match + wanted.length());
    String after =
        text.substring(0, start)
            + TextStyle.keepLineEnds(
                text.substring(start, end), replacement, TextStyle.isCrlfAt(text, end))
            + text.substring(end);
    return new FileChange(path, before, after).toAction(files, seen, abort);
  }

  private static int onlyMatch(String text, String wanted, String name) throws ToolException {
    List<Integer> matches = new ArrayList<>();
    for (int at = text.indexOf(wanted);
        at >= 0 && matches.size() <= MAX_LISTED_MATCHES;
        at = text.indexOf(wanted, at + 1)) {
      matches.add(at);
    }
    if (matches.isEmpty()) {
      throw new ToolException(
          "old_text was not found in " + name + ". " + MismatchHint.hint(text, wanted));
    }
    if (matches.size() > 1) {
      String lines =
          matches.stream()
              .limit(MAX_LISTED_MATCHES)
              .map(at -> String.valueOf(TextStyle.lineAt(text, at)))
              .collect(joining(", ", "", matches.size() > MAX_LISTED_MATCHES ? " and more" : ""));
      throw new ToolException(
          "old_text occurs more than once in %s, at lines %s. Add the lines around it to pick one."
              .formatted(name, lines));
    }
    return matches.get(0);
  }
}
