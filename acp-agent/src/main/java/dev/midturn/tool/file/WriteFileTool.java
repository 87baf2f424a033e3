package dev.midturn.tool.file;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;

/** Creates or replaces a file. A replaced file keeps its encoding, line ends and mode. */
public record WriteFileTool(WorkspaceBoundary boundary, TextFiles files, SeenFiles seen)
    implements Tool {
  private static final Spec SPEC =
      new Spec(
          "write_file",
          "Create a file, with any missing folders, or replace all of one that you have read.",
          """
          {"type":"object","required":["path","content"],"properties":{
           "path":{"type":"string","description":"Absolute, or relative to the workspace"},
           "content":{"type":"string"}}}
          """,
          Effect.EDIT);

  record Args(String path, String content) {}

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    WorkspacePath path = boundary.resolveForWriting(args.path());
    FileSnapshot before = files.snapshotToChange(path, abort);
    seen.requireWhole(path, before.text());
    String after = TextStyle.restyle(requireNonNullElse(before.text(), ""), args.content());
    String report = (before.text() == null ? "Created " : "Replaced all of ") + path.name() + ".";
    return new FileChange(path, before, after, report).toAction(files, seen, abort);
  }
}
