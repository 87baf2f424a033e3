package dev.midturn.tool.sandbox;

import dev.midturn.tool.file.Places;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one command may do with each real path. A rule holds for all below it but deeper rules. */
final class FileRules {
  enum Access {
    WRITE,
    READ,
    HIDDEN
  }

  /** In this order, a folder comes before all that is in it. */
  private final NavigableMap<Path, Access> rules = new TreeMap<>();

  private final Map<Path, String> standIns = new HashMap<>();
  private final Set<Path> forbidden = new HashSet<>();

  Access at(Path real) {
    for (Path path = real; path != null; path = path.getParent()) {
      Access access = rules.get(path);
      if (access != null) {
        return access;
      }
    }
    return Access.READ;
  }

  void allowWriting(Path path) {
    change(path, Access.WRITE, EnumSet.of(Access.READ, Access.HIDDEN));
  }

  void reveal(Path path) {
    change(path, Access.READ, EnumSet.of(Access.HIDDEN));
  }

  void protect(Path path) {
    change(path, Access.READ, EnumSet.of(Access.WRITE));
  }

  void hide(Path path) {
    change(path, Access.HIDDEN, EnumSet.of(Access.READ, Access.WRITE));
  }

  /** Hides a file, and shows {@code text} in its place where the system can. */
  void replace(Path file, String text) {
    hide(file);
    standIns.put(Places.realOrSame(file), text);
  }

  /** A file that is missing and must stay so. Not every system can see to that beforehand. */
  void forbid(Path missing) {
    if (at(missing) == Access.WRITE) {
      forbidden.add(missing);
    }
  }

  Map<Path, Access> inOrder() {
    return rules;
  }

  @Nullable String standIn(Path file) {
    return standIns.get(file);
  }

  Set<Path> forbidden() {
    return forbidden;
  }

  /**
   * The writable folders that lead to a rule. They must keep their names, or a command could move
   * what is protected to where the next one finds it unprotected.
   */
  Set<Path> pinnedFolders() {
    Set<Path> pinned = new TreeSet<>();
    for (Path path : rules.keySet()) {
      for (Path up = path.getParent();
          up != null && !rules.containsKey(up) && at(up) == Access.WRITE;
          up = up.getParent()) {
        pinned.add(up);
      }
    }
    return pinned;
  }

  private void change(Path path, Access to, Set<Access> from) {
    if (path.toFile().exists()) {
      Path real = Places.realOrSame(path);
      if (from.contains(at(real))) {
        rules.put(real, to);
      }
    }
  }
}
