package dev.midturn.tool.search;

import dev.midturn.port.ToolException;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Visits the files that git would not ignore, the shallowest first. Links are never followed. */
final class FileTree {
  /** {@code name} is relative to the workspace. */
  record Entry(Path path, String name, boolean regular) {}

  private record Folder(Path path, String name, IgnoreRules rules) {}

  private FileTree() {}

  /** Goes on for as long as {@code visitor} returns true. */
  static void walk(WorkspaceBoundary boundary, Glob glob, TimedScan scan, Predicate<Entry> visitor)
      throws ToolException {
    Path root = boundary.resolve(".").real();
    List<Path> own = boundary.ownPaths();
    Deque<Folder> folders =
        new ArrayDeque<>(List.of(new Folder(root, "", IgnoreRules.above(root))));
    while (!folders.isEmpty()) {
      Folder folder = folders.remove();
      IgnoreRules rules = folder.rules().entering(folder.path(), folder.name());
      for (Path path : children(folder.path())) {
        scan.check();
        BasicFileAttributes kind = attributes(path);
        String simpleName = String.valueOf(path.getFileName());
        String name = folder.name().concat(simpleName);
        if (kind == null
            || simpleName.equals(".git")
            || own.contains(path)
            || rules.ignores(name, kind.isDirectory())) {
          continue;
        }
        if (kind.isDirectory()) {
          folders.add(new Folder(path, name + "/", rules));
        } else if (glob.matches(name, scan)
            && !visitor.test(new Entry(path, name, kind.isRegularFile()))) {
          return;
        }
      }
    }
  }

  private static List<Path> children(Path folder) {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(children::add);
    } catch (IOException | DirectoryIteratorException e) {
      // A folder that is closed to us, or has just gone, has nothing to show.
    }
    Collections.sort(children);
    return children;
  }

  private static @Nullable BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      return null;
    }
  }
}
