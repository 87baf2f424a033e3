package dev.midturn.tool.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.midturn.tool.sandbox.FileRules.Rule;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;

/**
 * Makes the empty files, folders and links through which things are shown inside the sandbox's own
 * home and temporary folder. Commands write there too, so it follows no link, and moves aside
 * whatever is in the way.
 *
 * @param ledger lists what was made in the lasting {@code home}, by the path that it stands for
 */
record MountPoints(Rule home, Path ledger) {
  /** Makes a place to mount something at {@code path}, which lies below {@code above}. */
  void make(Rule above, Path path, boolean folder) throws IOException {
    Path point = wayTo(above, path);
    if (folder ? makeFolder(point) : makeFile(point)) {
      enter(above, path);
    }
  }

  void link(Rule above, Path path, Path target) throws IOException {
    Path link = wayTo(above, path);
    if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
      clear(link);
      Files.createSymbolicLink(link, target);
      enter(above, path);
    }
  }

  /**
   * Removes the points of what the user has deleted since. A tool would take an empty folder for an
   * installation, and an empty file for broken settings.
   */
  void removeStale() throws IOException {
    if (Files.exists(ledger)) {
      List<String> entries = Files.readAllLines(ledger).stream().distinct().toList();
      Files.write(ledger, entries.stream().filter(entry -> !remove(Path.of(entry))).toList());
    }
  }

  private boolean remove(Path path) {
    if (!path.startsWith(home.path()) || Files.exists(path) || path.endsWith("settings.xml")) {
      return false; // Maven's settings are shown whether or not the user has any.
    }
    try {
      Path point = wayTo(home, path);
      if (!Files.isRegularFile(point, NOFOLLOW_LINKS) || Files.size(point) == 0) {
        Files.deleteIfExists(point);
      }
    } catch (IOException e) {
      // Commands have filled it, so it is theirs now.
    }
    return true;
  }

  private void enter(Rule above, Path path) throws IOException {
    if (above.equals(home)) {
      Files.write(
          ledger, List.of(path.toString()), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  /** Makes the folders that lead to the point for {@code path}, and returns that. */
  private static Path wayTo(Rule above, Path path) throws IOException {
    Path parent = requireNonNull(path.getParent());
    if (!parent.equals(above.path())) {
      var unused = makeFolder(wayTo(above, parent));
    }
    return above.locate(path);
  }

  private static boolean makeFolder(Path point) throws IOException {
    return !Files.isDirectory(point, NOFOLLOW_LINKS) && create(point, Files::createDirectory);
  }

  private static boolean makeFile(Path point) throws IOException {
    return !Files.isRegularFile(point, NOFOLLOW_LINKS) && create(point, Files::createFile);
  }

  private static boolean create(Path point, IOConsumer<Path> creator) throws IOException {
    clear(point);
    try {
      creator.accept(point);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false; // Another session has just made it.
    }
  }

  private static void clear(Path point) throws IOException {
    if (Files.isSymbolicLink(point)) {
      Files.delete(point);
    } else if (Files.exists(point)) {
      Files.move(point, point.resolveSibling(point.getFileName() + "." + UUID.randomUUID()));
    }
  }
}
