package dev.midturn.tool.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folders that decide what a session's tools may reach.
 *
 * @param ownPaths midturn's keys, sessions and cached code, which no tool may use
 * @param searchPath the user's PATH
 */
public record Places(
    Path root, List<Path> additionalRoots, List<Path> ownPaths, Path userHome, String searchPath) {
  /** One folder, for a use that neither changes files nor runs programs. */
  public static Places of(Path root, List<Path> ownPaths) {
    return new Places(root, List.of(), ownPaths, Path.of(System.getProperty("user.home")), "");
  }

  /** The workspace's folders with every link resolved, the main one first. */
  public List<Path> realRoots() {
    List<Path> roots = new ArrayList<>(List.of(realOrSame(root)));
    additionalRoots.forEach(folder -> roots.add(realOrSame(folder)));
    return roots;
  }

  public List<Path> realOwnPaths() {
    return ownPaths.stream().map(Places::realOrSame).toList();
  }

  /** The real folders of the PATH, where a new file can take the place of any program. */
  public List<Path> programFolders() {
    List<Path> roots = realRoots();
    return Stream.of(searchPath.split(":", -1))
        .filter(entry -> entry.startsWith("/"))
        .map(entry -> realOrSame(Path.of(entry)))
        .filter(folder -> roots.stream().noneMatch(root -> root.startsWith(folder)))
        .toList();
  }

  /** Whether the workspace takes in the home folder, with the files that each login runs. */
  public boolean includesHome() {
    return realRoots().stream().anyMatch(realOrSame(userHome)::startsWith);
  }

  /** {@code path} with its links resolved, as far as that can be done. */
  public static Path realOrSame(Path path) {
    try {
      return real(path);
    } catch (IOException e) {
      return path;
    }
  }

  /** Resolves the part of {@code path} that exists, and keeps the rest. */
  static Path real(Path path) throws IOException {
    Path existing = path;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      if (existing.endsWith("..")) {
        throw new NoSuchFileException(existing.toString());
      }
      existing = requireNonNull(existing.getParent());
    }
    Path real = existing.toRealPath();
    int known = existing.getNameCount();
    return known == path.getNameCount()
        ? real
        : real.resolve(path.subpath(known, path.getNameCount())).normalize();
  }
}
