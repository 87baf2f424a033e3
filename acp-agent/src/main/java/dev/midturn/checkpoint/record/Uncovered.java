package dev.midturn.checkpoint.record;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses what a snapshot does not copy when there is not room for everything. Commands cannot
 * change what is chosen, so it is as little as possible, in as few places as possible.
 */
final class Uncovered {
  /** Each place costs a command a mount. */
  static final int MAX_PLACES = 64;

  /** A file or a folder, with the cost of all the new files in it. */
  private static final class Place {
    final Path path;
    final Map<Path, Place> inside = new HashMap<>();
    long cost;

    Place(Path path) {
      this.path = path;
    }

    Place dearest() {
      return inside.values().stream().max(Comparator.comparingLong(it -> it.cost)).orElseThrow();
    }
  }

  private Uncovered() {}

  /**
   * Returns the files and folders to leave out so that the other {@code files} fit in {@code room}.
   */
  static List<Path> choose(List<NewFile> files, List<Path> roots, long room) throws IOException {
    if (files.stream().mapToLong(NewFile::cost).sum() <= Math.max(0, room)) {
      return List.of();
    }
    Place top = new Place(Path.of("/"));
    files.forEach(file -> add(top, file));
    List<Path> chosen = new ArrayList<>();
    while (top.cost > room) {
      if (room <= 0 || chosen.size() == MAX_PLACES) {
        throw new IOException("there is no room for a copy of the workspace");
      }
      chosen.add(takeDearest(top, roots).path);
    }
    return chosen;
  }

  private static void add(Place top, NewFile file) {
    Place place = top;
    place.cost += file.cost();
    for (Path name : file.path()) {
      Path parent = place.path;
      place = place.inside.computeIfAbsent(name, any -> new Place(parent.resolve(name)));
      place.cost += file.cost();
    }
  }

  /** Goes down for as long as one entry has most of the cost, and never takes a whole root. */
  private static Place takeDearest(Place folder, List<Path> roots) {
    Place entry = folder.dearest();
    boolean holdsRoot = roots.stream().anyMatch(root -> root.startsWith(entry.path));
    boolean deeper =
        !entry.inside.isEmpty() && (holdsRoot || entry.dearest().cost > entry.cost / 2);
    Place taken = deeper ? takeDearest(entry, roots) : entry;
    if (!deeper || entry.cost == 0) {
      folder.inside.remove(entry.path.getFileName());
    }
    folder.cost -= taken.cost;
    return taken;
  }
}
