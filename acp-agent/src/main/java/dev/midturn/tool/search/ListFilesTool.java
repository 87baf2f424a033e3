package dev.midturn.tool.search;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the workspace's files. If there are too many, the shallowest are the ones shown. */
public record ListFilesTool(WorkspaceBoundary boundary) implements Tool {
  private static final int MAX_FILES = 1000;
  private static final Spec SPEC =
      new Spec(
          "list_files",
          "List files at any depth, up to 1,000. Leaves out what git ignores, unless the pattern names it.",
          """
          {"type":"object","properties":{
           "pattern":{"type":"string","description":"A folder, or a glob such as *.md or src/**/*.ts"}}}
          """,
          Effect.READ);

  record Args(@Nullable String pattern) {}

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    String pattern = Arguments.read(arguments, Args.class).pattern();
    Selection files = Selection.of(pattern, boundary);
    String what = pattern == null || pattern.isBlank() ? "files" : pattern;
    return files.action("List " + what, "listing files", context -> list(files, abort));
  }

  private Output list(Selection files, AbortSignal abort) throws ToolException {
    Omissions omissions = new Omissions();
    FileTree tree = new FileTree(files, omissions);
    Findings found = new Findings(MAX_FILES);
    Predicate<FileTree.Entry> note =
        file -> {
          found.add(file.name());
          return true;
        };
    boolean finished = TimedScan.run(scan -> tree.walk(scan, note), TimedScan.TIME_LIMIT, abort);
    List<String> lines = found.lines();
    Collections.sort(lines);
    List<String> notes = omissions.notes(lines.isEmpty());
    if (!finished) {
      lines.add("[The listing took too long and was stopped, so it is not complete.]");
    } else if (found.leftOut() > 0) {
      lines.add(
          "["
              + found.leftOut()
              + " more files are left out, the most deeply nested ones. Narrow the pattern.]");
    } else if (lines.isEmpty()) {
      lines.add(notes.isEmpty() ? "No files match." : "No files match in what was listed.");
    }
    lines.addAll(notes);
    return new Output(String.join("\n", lines), !finished, null);
  }
}
