package dev.midturn.tool.file;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's next text, to be shown as a diff and then written. The model is told {@code report}. */
record FileChange(WorkspacePath file, FileSnapshot before, String after, String report) {
  /** A diff is sent and stored, so that of a larger file leaves out the unchanged ends. */
  private static final int MAX_WHOLE_DIFF_CHARS = 100_000;

  Tool.Action toAction(TextFiles files, SeenFiles seen, AbortSignal abort) throws ToolException {
    if (after.getBytes(before.charset()).length > TextFiles.MAX_BYTES) {
      throw new ToolException(file.name() + " would be over 4 MiB. Write it with a command.");
    }
    String old = before.text();
    int start = old == null ? 0 : firstChangedLineStart(old);
    int line = TextStyle.lineAt(after, start);
    Tool.Preview preview =
        new Tool.Preview(
            (old == null ? "Create " : "Edit ") + file.name(),
            ToolKind.EDIT,
            file.at(line),
            List.of(diff(old, start)));
    Tool.Action action =
        new Tool.Action(
            preview,
            "changes to " + file.name(),
            file.real().toString(),
            context -> {
              // An edit of the user's secret does not make that the agent's own.
              boolean agentsOwn = old == null || !files.secrets().includes(file);
              files.replace(file, before, after, abort);
              if (agentsOwn) {
                files.secrets().writtenByAgent(file.real());
              }
              seen.changed(file, old, after);
              return Tool.Output.of(report);
            });
    return files.runsLater(file) ? action.with(Tool.Trait.RUNS_LATER) : action;
  }

  private ToolCallContent diff(@Nullable String old, int start) {
    String path = file.shown().toString();
    if (old == null || old.length() <= MAX_WHOLE_DIFF_CHARS) {
      return new ToolCallContent.Diff(path, old, after);
    }
    int same = 0;
    int keptEnd = 0;
    while (same < Math.min(old.length(), after.length()) - start
        && old.charAt(old.length() - 1 - same) == after.charAt(after.length() - 1 - same)) {
      if (old.charAt(old.length() - 1 - same) == '\n') {
        keptEnd = same;
      }
      same++;
    }
    return new ToolCallContent.Diff(
        path,
        old.substring(start, old.length() - keptEnd),
        after.substring(start, after.length() - keptEnd));
  }

  private int firstChangedLineStart(String old) {
    int same = 0;
    while (same < Math.min(old.length(), after.length())
        && old.charAt(same) == after.charAt(same)) {
      same++;
    }
    return old.lastIndexOf('\n', same - 1) + 1;
  }
}
