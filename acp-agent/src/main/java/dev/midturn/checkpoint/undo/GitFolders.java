package dev.midturn.checkpoint.undo;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Knows which paths are inside the folder of a git repository. */
final class GitFolders {
  private final Map<Path, Optional<Path>> known = new HashMap<>();

  /** The outermost git folder that is, or holds, {@code path}. */
  Optional<Path> around(Path path) {
    Path parent = path.getParent();
    if (parent == null) {
      return Optional.empty();
    }
    Optional<Path> outer = known.get(parent);
    if (outer == null) {
      outer = around(parent).or(() -> Optional.of(parent).filter(GitFolders::hasGitsParts));
      known.put(parent, outer);
    }
    return outer.or(() -> Optional.of(path).filter(it -> it.endsWith(".git")));
  }

  private static boolean hasGitsParts(Path folder) {
    return Files.isRegularFile(folder.resolve("HEAD"))
        && Files.isDirectory(folder.resolve("objects"))
        && Files.isDirectory(folder.resolve("refs"));
  }
}
