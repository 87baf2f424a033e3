package dev.midturn.tool.search;

import dev.midturn.io.Folders;
import dev.midturn.port.ToolException;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.search.Omissions.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Visits the files that a glob selects, the shallowest first. It leaves out what git ignores and
 * follows no link, except where the glob names them.
 */
final class FileTree {
  /**
   * A file, or a link or device in the place of one.
   *
   * @param name as the other tools take it
   * @param named whether the glob picks it by name, not just by a wildcard or its folder
   */
  record Entry(Path path, String name, BasicFileAttributes kind, boolean named) {}

  private record Folder(Path path, String name, IgnoreRules rules) {}

  private final WorkspaceBoundary boundary;
  private final Glob glob;
  private final String prefix;
  private final Omissions omissions;

  FileTree(Selection selection, Omissions omissions) {
    this.boundary = selection.boundary();
    this.glob = selection.glob();
    this.prefix = selection.prefix();
    this.omissions = omissions;
  }

  /** Goes on for as long as {@code visitor} returns true. */
  void walk(TimedScan scan, Predicate<Entry> visitor) throws ToolException {
    Path root = boundary.resolve(".").real();
    List<Path> own = boundary.ownPaths();
    Deque<Folder> folders =
        new ArrayDeque<>(
            List.of(new Folder(root, "", IgnoreRules.above(root, boundary.places().userHome()))));
    while (!folders.isEmpty()) {
      Folder folder = folders.remove();
      List<Path> children = children(folder);
      IgnoreRules rules = folder.rules().entering(folder.path(), folder.name(), children);
      for (Path path : children) {
        scan.check();
        String simpleName = String.valueOf(path.getFileName());
        Entry entry = entry(path, folder.name() + simpleName);
        if (entry == null || (simpleName.equals(".git") && !entry.named())) {
          continue;
        }
        boolean isFolder = entry.kind().isDirectory();
        if (!(isFolder ? glob.reachesInto(entry.name(), scan) : glob.matches(entry.name(), scan))) {
          noteLinkedFolder(entry, scan);
          continue;
        }
        String shown = isFolder ? entry.name() + "/" : entry.name();
        boolean ignored = rules.ignores(entry.name(), isFolder);
        if (own.contains(entry.path())) {
          omissions.add(Reason.MIDTURNS_OWN, shown);
        } else if (ignored && !entry.named()) {
          omissions.add(Reason.IGNORED, shown);
        } else if (isFolder) {
          // A rule that ignores the folder, such as vendor/**, would hide all that was asked for.
          folders.add(new Folder(entry.path(), shown, ignored ? IgnoreRules.none() : rules));
        } else if (!visitor.test(
            prefix.isEmpty()
                ? entry
                : new Entry(entry.path(), prefix + entry.name(), entry.kind(), entry.named()))) {
          return;
        }
      }
    }
  }

  /** Null if it has just gone or cannot be looked at. */
  private @Nullable Entry entry(Path path, String name) throws ToolException {
    try {
      BasicFileAttributes kind =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (kind.isSymbolicLink() && glob.spellsOut(name)) {
        Path real = boundary.resolve("./" + name).real();
        return new Entry(real, name, Files.readAttributes(real, BasicFileAttributes.class), true);
      }
      return new Entry(path, name, kind, glob.names(name));
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      omissions.add(Reason.UNREADABLE, name);
      return null;
    }
  }

  private void noteLinkedFolder(Entry entry, TimedScan scan) {
    if (entry.kind().isSymbolicLink()
        && Files.isDirectory(entry.path())
        && glob.reachesInto(entry.name(), scan)) {
      omissions.add(Reason.LINK, entry.name());
    }
  }

  private List<Path> children(Folder folder) {
    try {
      return Folders.list(folder.path()).stream().sorted().toList();
    } catch (IOException e) {
      omissions.add(Reason.UNREADABLE, folder.name().isEmpty() ? "./" : folder.name());
      return List.of();
    }
  }
}
