package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.git.Git;
import dev.midturn.git.GitChanges;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The workspace's changes as one text for a model, which is shown no secret in it. */
public record WorkspaceDiff(WorkspaceBoundary boundary, Git git) {
  /** The files are listed first, so that all of them are named if the rest has to be cut. */
  public String since(@Nullable String base, AbortSignal abort) throws ToolException {
    List<GitChanges.FileChange> changes;
    try {
      changes = new GitChanges(boundary.root(), git, WorkspaceDiff::text, abort).since(base);
    } catch (IllegalStateException e) {
      throw new ToolException(String.valueOf(e.getMessage()));
    }
    StringBuilder text = new StringBuilder();
    changes.forEach(change -> text.append(change.name()).append('\n'));
    for (GitChanges.FileChange change : changes) {
      List<String> lines = isSecret(change) ? List.of("(may hold secrets)") : change.lines();
      text.append("\n=== ").append(change.name()).append('\n');
      lines.forEach(line -> text.append(line).append('\n'));
    }
    return text.toString();
  }

  /** Git quotes a name that has odd characters, and such a name cannot be judged. */
  private boolean isSecret(GitChanges.FileChange change) {
    try {
      return change.path().endsWith("\"")
          || boundary.secrets().includes(boundary.locate(change.path()));
    } catch (ToolException outOfBounds) {
      return true;
    }
  }

  private static Optional<String> text(Path file) throws IOException {
    try (InputStream in = TextEncoding.openAsUtf8(file)) {
      byte[] bytes = in.readAllBytes();
      return TextEncoding.isBinary(bytes, bytes.length)
          ? Optional.empty()
          : Optional.of(new String(bytes, UTF_8));
    }
  }
}
