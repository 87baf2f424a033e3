package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.terminal.editor.LocalFiles;
import dev.midturn.port.ToolException;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.TextEncoding;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WorkspacePath;
import dev.midturn.tool.search.WorkspaceListing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Gives the terminal the tools' own idea of which files are ignored, secret or text. */
final class TerminalFiles implements LocalFiles {
  private static final int MAX_NAMES = 200_000;

  private final WorkspaceBoundary boundary;

  TerminalFiles(Path folder, List<Path> ownPaths) {
    this.boundary = new WorkspaceBoundary(folder, ownPaths);
  }

  @Override
  public Path folder() {
    return boundary.root();
  }

  @Override
  public Optional<String> branch() {
    return Optional.ofNullable(GitRepository.around(folder())).map(GitRepository::describe);
  }

  @Override
  public List<String> names() {
    try {
      return WorkspaceListing.of(boundary, MAX_NAMES);
    } catch (ToolException e) {
      return List.of(); // The folder has gone.
    }
  }

  @Override
  public boolean isPrivate(Path file) throws IOException {
    Path real = file.toRealPath();
    return boundary.ownPaths().stream().anyMatch(real::startsWith)
        || boundary
            .secrets()
            .includes(
                new WorkspacePath(real, file, file.toString(), file, WorkspacePath.Zone.OUTSIDE));
  }

  @Override
  public Optional<String> text(Path file) throws IOException {
    try (InputStream in = TextEncoding.openAsUtf8(file.toRealPath())) {
      byte[] bytes = in.readAllBytes();
      return TextEncoding.isBinary(bytes, bytes.length)
              || !TextEncoding.isUtf8(bytes, 0, bytes.length, true)
          ? Optional.empty()
          : Optional.of(new String(bytes, UTF_8).replaceFirst("^\\uFEFF", ""));
    }
  }
}
