package dev.midturn.checkpoint.record;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The folders that a session's commands can write, as real paths. */
public record Roots(Path workspace, List<Path> additional) {
  /** The workspace and the folders that were added to it. */
  public List<Path> workFolders() {
    return Stream.concat(Stream.of(workspace), additional.stream())
        .map(Places::realOrSame)
        .toList();
  }

  /**
   * Their repositories, as they are now, and then those folders. None of them is inside another.
   */
  public List<Path> all() {
    List<Path> folders = new ArrayList<>(workFolders());
    for (Path folder : workFolders()) {
      GitRepository repository = GitRepository.around(folder);
      if (repository != null && Files.isDirectory(repository.commonFolder().resolve("objects"))) {
        folders.add(0, Places.realOrSame(repository.commonFolder()));
      }
    }
    return Folders.outermost(folders);
  }

  /** How the user is shown {@code path}. */
  public String shown(Path path) {
    return path.equals(workspace)
        ? "."
        : (path.startsWith(workspace) ? workspace.relativize(path) : path).toString();
  }
}
