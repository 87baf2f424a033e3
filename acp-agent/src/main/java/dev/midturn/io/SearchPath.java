package dev.midturn.io;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of a {@code PATH} in which a sandboxed command cannot plant a program. An active virtual
 * environment, for one, puts a folder of the workspace first.
 */
public final class SearchPath {
  private final List<Path> writable;
  private final List<String> folders;

  /**
   * Checks the folders as they are now. Do not keep the result, since a command can change where a
   * link leads.
   *
   * @param writable the real paths that such a command can write
   */
  public SearchPath(String path, List<Path> writable) {
    this.writable = writable;
    this.folders =
        Stream.of(path.split(":", -1))
            .filter(folder -> folder.startsWith("/") && isSafe(new File(folder)))
            .toList();
  }

  public Optional<String> find(String program) {
    return folders.stream()
        .map(folder -> new File(folder, program))
        .filter(file -> file.isFile() && file.canExecute() && isSafe(file))
        .map(File::getPath)
        .findFirst();
  }

  /** As a value for {@code PATH}, so that a program's own children are found safely too. */
  @Override
  public String toString() {
    return String.join(":", folders);
  }

  /**
   * A workspace that contains /usr/bin, such as /, is ignored here, or no program would be found.
   */
  private boolean isSafe(File file) {
    try {
      Path real = file.toPath().toRealPath();
      return writable.stream()
          .noneMatch(root -> real.startsWith(root) && !Path.of("/usr/bin").startsWith(root));
    } catch (IOException missing) {
      return false;
    }
  }
}
