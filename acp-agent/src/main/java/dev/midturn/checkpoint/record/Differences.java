package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The changes between two snapshots. A file that only the second has is not always new: it may have
 * come from a build folder or from outside, and be somebody's only copy. It counts as the agent's
 * if it was born in between, or came from a place to which it can go back.
 */
public final class Differences {
  private record Pair(Path path, Node before, Node after) {}

  private final List<Pair> pairs = new ArrayList<>();
  private final Set<Long> idsThatLeft = new HashSet<>();
  private final Set<Long> inodesThatLeft = new HashSet<>();

  private Differences() {}

  static List<Change> between(Node before, Node after, List<Path> roots, long began) {
    Differences differences = new Differences();
    roots.forEach(root -> differences.compare(root, before.child(root), after.child(root)));
    return differences.pairs.stream().map(pair -> differences.change(pair, began)).toList();
  }

  /** {@code changes} as they were before an edit that came at their end, and has its own record. */
  static List<Change> upTo(List<Change> edited, List<Change> changes) {
    List<Change> earlier = new ArrayList<>();
    for (Change change : changes) {
      Version after = change.after();
      for (Change edit : edited) {
        if (edit.path().equals(change.path()) && edit.after().equals(change.after())) {
          after = edit.before();
        }
      }
      if (!after.equals(change.before())) {
        earlier.add(new Change(change.path(), change.before(), after, change.own()));
      }
    }
    return earlier;
  }

  /** Whether what is at {@code path} is known to have been made after {@code moment}. */
  public static boolean isBornSince(Path path, long moment) {
    try {
      return !Stat.isBefore(Stat.birth(path), moment);
    } catch (IOException gone) {
      return true;
    }
  }

  private void compare(Path path, Node before, Node after) {
    if (before == after) {
      return;
    }
    if (differ(before, after)) {
      pairs.add(new Pair(path, before, after));
      if (before.version().hasContent()) {
        idsThatLeft.add(before.version().id());
        inodesThatLeft.add(before.inode());
      }
    }
    before.children().forEach((name, old) -> compare(path.resolve(name), old, after.child(name)));
    after
        .children()
        .forEach(
            (name, added) -> {
              if (!before.children().containsKey(name)) {
                compare(path.resolve(name), Node.ABSENT, added);
              }
            });
  }

  /**
   * A file whose stamp is the same has not changed, even if only one of the scans could read it.
   */
  private static boolean differ(Node before, Node after) {
    boolean untouched = before.stamp() != 0 && before.stamp() == after.stamp();
    boolean buildFolder =
        before.version().kind() == Version.Kind.UNREAD_FOLDER
            && after.version().kind() == Version.Kind.UNREAD_FOLDER;
    return !untouched && !buildFolder && !before.version().equals(after.version());
  }

  private Change change(Pair pair, long began) {
    Version after = pair.after().version();
    boolean appeared =
        !pair.before().version().hasContent()
            && (after.kind() == Version.Kind.FILE || after.kind() == Version.Kind.LINK);
    boolean own =
        !appeared
            || idsThatLeft.contains(after.id())
            || (pair.after().inode() != 0 && inodesThatLeft.contains(pair.after().inode()))
            || isBornSince(pair.path(), began);
    return new Change(pair.path(), pair.before().version(), after, own);
  }
}
