package dev.midturn.tool.file;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces exact pieces of a file, all of them or none, and leaves every other byte as it was. */
public record EditFileTool(WorkspaceBoundary boundary, TextFiles files, SeenFiles seen)
    implements Tool {
  private static final int MAX_EDITS = 200;
  private static final Spec SPEC =
      new Spec(
          "edit_file",
          "Replace pieces of a file. Edits apply in order, and if one fails none is made. Each old_text must occur exactly once, white space included, unless replace_all is set.",
          """
          {"type":"object","required":["path","edits"],"properties":{
           "path":{"type":"string","description":"Absolute, or relative to the workspace"},
           "edits":{"type":"array","items":{"type":"object","required":["old_text","new_text"],"properties":{
            "old_text":{"type":"string"},
            "new_text":{"type":"string"},
            "replace_all":{"type":"boolean"}}}}}}
          """,
          Effect.EDIT);

  /** A single edit may stand beside the path, without a list. */
  record Args(
      String path,
      @Nullable List<Replacement> edits,
      @SerializedName("old_text") @Nullable String oldText,
      @SerializedName("new_text") @Nullable String newText,
      @SerializedName("replace_all") @Nullable Boolean replaceAll) {
    List<Replacement> all() throws ToolException {
      boolean listed = edits != null && !edits.isEmpty();
      if (edits != null && listed && (oldText == null || oldText.isEmpty())) {
        if (edits.size() > MAX_EDITS) {
          throw new ToolException("A call makes at most " + MAX_EDITS + " edits.");
        }
        return edits;
      } else if (!listed && oldText != null && newText != null) {
        return List.of(new Replacement(oldText, newText, replaceAll));
      }
      throw new ToolException("Invalid arguments: give either edits, or old_text and new_text.");
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    List<Replacement> edits = args.all();
    WorkspacePath path = boundary.resolveForWriting(args.path());
    FileSnapshot before = files.snapshotToChange(path, abort);
    String text = before.text();
    if (text == null) {
      throw new ToolException(path.name() + " does not exist. To create it, use write_file.");
    }
    // Even whether old_text occurs would tell the model something of a secret.
    if (boundary.secrets().includes(path) && !seen.hasOpened(path, text)) {
      throw new ToolException(
          path.name()
              + " may hold secrets. Before you edit it, read its current text with read_file, which asks the user.");
    }
    ChangedLines lines = new ChangedLines();
    for (int i = 0; i < edits.size(); i++) {
      abort.check();
      try {
        text = edits.get(i).applyTo(text, path.name(), lines);
      } catch (ToolException e) {
        throw edits.size() == 1
            ? e
            : new ToolException(
                "Nothing was changed, because edit %s of %s failed: %s"
                    .formatted(i + 1, edits.size(), e.getMessage()));
      }
    }
    String report =
        "Changed %s at %s of its new text.".formatted(path.name(), lines.describe(text));
    return new FileChange(path, before, text, report).toAction(files, seen, abort);
  }
}
