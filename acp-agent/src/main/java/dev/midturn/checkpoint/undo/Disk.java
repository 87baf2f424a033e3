package dev.midturn.checkpoint.undo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.Folders;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at paths by their exact names, and never through a link. A disk that ignores case would
 * otherwise answer for {@code readme.md} with {@code README.md}, and an undo would take one file
 * for two.
 */
final class Disk {
  private final Path workspace;
  private final Map<Path, Set<Path>> listings = new HashMap<>();

  Disk(Path workspace) {
    this.workspace = workspace;
  }

  /**
   * What is at {@code path}. It is read only as far as is needed to compare it with {@code like}.
   */
  Version versionAt(Path path, Version like) throws IOException {
    Stat stat = stat(path);
    if (stat == null) {
      return Version.ABSENT;
    } else if (stat.isLink()) {
      return Version.link(Contents.idOfLink(path));
    } else if (stat.isFolder()) {
      return like.isUnread() ? stat.unread(path) : Version.folder(stat.mode());
    } else if (stat.isFile() && like.equals(Version.GIT_OBJECT)) {
      return like;
    }
    return stat.isFile() && !like.isUnread() && Files.isReadable(path)
        ? Version.file(stat.mode(), Contents.idOf(path))
        : stat.unread(path);
  }

  @Nullable Stat stat(Path path) throws IOException {
    Path parent = path.getParent();
    try {
      boolean listed =
          parent == null || workspace.startsWith(path) || listing(parent).contains(path);
      return listed ? Stat.of(path) : null;
    } catch (AccessDeniedException e) {
      return null;
    }
  }

  /** Whether a file made at {@code path} would really be there, and not where a link leads. */
  boolean canHold(Path path) {
    for (Path up = path.getParent(); up != null && !workspace.startsWith(up); up = up.getParent()) {
      if (!Files.isDirectory(up, LinkOption.NOFOLLOW_LINKS)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether making {@code path} would clash with something, in any spelling. A disk that ignores
   * case may still answer from its cache for a name that has gone, so its listing decides.
   */
  static boolean isTaken(Path path) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    String name = composed(path);
    return Folders.list(requireNonNull(path.getParent())).stream()
        .anyMatch(entry -> composed(entry).equalsIgnoreCase(name));
  }

  private static String composed(Path path) {
    return Normalizer.normalize(Folders.name(path), Normalizer.Form.NFC);
  }

  /** Must be called when names have come or gone. */
  void forget() {
    listings.clear();
  }

  private Set<Path> listing(Path folder) throws IOException {
    Set<Path> known = listings.get(folder);
    if (known == null) {
      Stat stat = stat(folder);
      known =
          stat == null || !stat.isFolder()
              ? Set.of()
              : Folders.list(folder).stream().collect(toCollection(HashSet::new));
      listings.put(folder, known);
    }
    return known;
  }
}
