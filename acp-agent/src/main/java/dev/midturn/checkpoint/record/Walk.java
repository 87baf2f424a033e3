package dev.midturn.checkpoint.record;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Folders;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.GitRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lists some folders once, on all cores, and finds the files that are new since the last snapshot.
 * Ignore rules play no part, because what git ignores is often somebody's only copy.
 */
final class Walk {
  private static final Path DOT_GIT = Path.of(".git");
  private static final Path INDEX = Path.of("index");
  private static final Path OBJECTS = Path.of("objects");
  private static final Set<Path> PARTS_OF_GIT = Set.of(Path.of("HEAD"), OBJECTS, Path.of("refs"));

  /** Loose objects, packs and Git LFS's files. */
  private static final Pattern OBJECT_NAME =
      Pattern.compile("[0-9a-f]{38,64}|pack-[0-9a-f]{40,64}\\.(?:pack|idx)");

  /** The workspace has more files than a snapshot may hold. */
  static final class TooLarge extends IOException {
    TooLarge(int limit) {
      super(String.format(Locale.ROOT, "the workspace has over %,d files", limit));
    }
  }

  private enum Area {
    FILES,
    GIT,
    GIT_OBJECTS
  }

  private record Subfolder(Path name, Path path, Stat stat, Node old) {}

  final Queue<NewFile> newFiles = new ConcurrentLinkedQueue<>();
  final Queue<Path> unreadable = new ConcurrentLinkedQueue<>();
  final LongAdder copiedBytes = new LongAdder();

  private final long started = Stat.now();
  private final AtomicInteger entries = new AtomicInteger();
  private final List<Path> roots;
  private final Path ownData;
  private final Limits limits;
  private final Repositories repositories;
  private final AbortSignal abort;

  /** Nothing under {@code ownData} is recorded. */
  Walk(
      List<Path> roots, Path ownData, Limits limits, Repositories repositories, AbortSignal abort) {
    this.roots = roots;
    this.ownData = ownData;
    this.limits = limits;
    this.repositories = repositories;
    this.abort = abort;
  }

  /**
   * Returns the top node of the new snapshot. Other sessions' roots stay as {@code old} has them.
   */
  Node from(Node old) throws IOException {
    Map<Path, Node> children = new HashMap<>(old.children());
    for (Path root : roots) {
      Stat stat = Stat.of(root);
      GitRepository around = GitRepository.around(root);
      Tracked tracked = around == null ? null : repositories.at(around.root());
      Node node =
          stat == null || !stat.isFolder()
              ? Node.ABSENT
              : folder(root, stat, old.child(root), Area.FILES, tracked);
      children.compute(root, (any, earlier) -> node == Node.ABSENT ? null : node);
    }
    return children.equals(old.children()) && old != Node.ABSENT
        ? old
        : new Node(Version.folder(0), children, 0, 0, 0);
  }

  private Node folder(Path path, Stat stat, Node old, Area area, @Nullable Tracked tracked)
      throws IOException {
    abort.check();
    if (area == Area.GIT_OBJECTS && old.stamp() == stat.stamp() && holdsOnlyObjects(old)) {
      return old;
    }
    boolean mayBeLeftOut = area == Area.FILES && mayBeLeftOut(path, old);
    if (mayBeLeftOut && BuildFolders.isNamedAsOne(path) && !isTracked(path, tracked)) {
      return unread(path, stat, old);
    }
    try {
      Map<Path, Path> listed = list(path);
      if (mayBeLeftOut
          && BuildFolders.isMarkedAsOne(listed.keySet())
          && !isTracked(path, tracked)) {
        return unread(path, stat, old);
      }
      Map<Path, Node> children =
          children(
              listed,
              old,
              area == Area.FILES && listed.keySet().containsAll(PARTS_OF_GIT) ? Area.GIT : area,
              listed.containsKey(DOT_GIT) ? repositories.at(path) : tracked);
      Version version = Version.folder(stat.mode());
      long stamp = area == Area.GIT_OBJECTS ? stampOf(stat) : 0;
      return version.equals(old.version())
              && stamp == old.stamp()
              && children.equals(old.children())
          ? old
          : new Node(version, children, stamp, stat.inode(), 0);
    } catch (NotDirectoryException replacedMeanwhile) {
      return Node.ABSENT;
    } catch (FileSystemException forbiddenOrTooDeep) {
      unreadable.add(path);
      return unread(path, stat, old);
    }
  }

  /** A folder that is covered stays so, or one command could uncover it for the next to delete. */
  private boolean mayBeLeftOut(Path folder, Node old) {
    return !old.version().isFolder() && roots.stream().noneMatch(root -> root.startsWith(folder));
  }

  /** The entries of a folder, by name. */
  private Map<Path, Path> list(Path folder) throws IOException {
    List<Path> listed = Folders.list(folder);
    if (entries.addAndGet(listed.size()) > limits.entries()) {
      throw new TooLarge(limits.entries());
    }
    Map<Path, Path> byName = new HashMap<>(listed.size() * 2);
    listed.forEach(entry -> byName.put(requireNonNull(entry.getFileName()), entry));
    return byName;
  }

  private Map<Path, Node> children(
      Map<Path, Path> listed, Node old, Area area, @Nullable Tracked tracked) throws IOException {
    Map<Path, Node> children = new HashMap<>(listed.size() * 2);
    List<Subfolder> subfolders = new ArrayList<>();
    // Git's objects go first, since they spare the copying of the files that they hold.
    Path git = listed.get(DOT_GIT);
    Stat ofGit = git == null ? null : Stat.of(git);
    if (git != null && ofGit != null && ofGit.isFolder()) {
      listed.remove(DOT_GIT);
      children.put(DOT_GIT, folder(git, ofGit, old.child(DOT_GIT), Area.GIT, null));
    }
    for (Map.Entry<Path, Path> entry : listed.entrySet()) {
      Path name = entry.getKey();
      Stat stat = Stat.of(entry.getValue());
      if (stat != null && stat.isFolder() && !entry.getValue().equals(ownData)) {
        subfolders.add(new Subfolder(name, entry.getValue(), stat, old.child(name)));
      } else if (stat != null && (stat.isFile() || stat.isLink())) {
        children.put(name, file(name, entry.getValue(), stat, old.child(name), area, tracked));
      }
    }
    if (!subfolders.isEmpty()) {
      List<Node> nodes = subfolders.parallelStream().map(it -> enter(it, area, tracked)).toList();
      for (int i = 0; i < nodes.size(); i++) {
        if (nodes.get(i) != Node.ABSENT) {
          children.put(subfolders.get(i).name(), nodes.get(i));
        }
      }
    }
    return children;
  }

  private Node enter(Subfolder it, Area outer, @Nullable Tracked tracked) {
    Area area = outer == Area.GIT && it.name().equals(OBJECTS) ? Area.GIT_OBJECTS : outer;
    try {
      return folder(it.path(), it.stat(), it.old(), area, tracked);
    } catch (NoSuchFileException goneMeanwhile) {
      return Node.ABSENT;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Node file(Path name, Path path, Stat stat, Node old, Area area, @Nullable Tracked tracked)
      throws IOException {
    if (old.stamp() == stat.stamp() && !old.version().isUnread()) {
      copiedBytes.add(old.copiedBytes());
      return old;
    }
    NewFile.Role role = roleOf(name, stat, area);
    if (role == NewFile.Role.GIT_OBJECT && old.version().equals(Version.GIT_OBJECT)) {
      return old;
    } else if (role == NewFile.Role.GIT_OBJECT && repositories.keepObject(path, stat)) {
      return new Node(Version.GIT_OBJECT, Map.of(), 0, 0, 0);
    }
    HeldByGit git =
        area == Area.FILES && tracked != null && stat.isFile()
            ? repositories.heldBy(tracked, stat, old)
            : HeldByGit.NOTHING;
    OptionalLong id = git.idOf(stat);
    if (id.isPresent()) {
      Version version = Version.file(stat.mode(), id.getAsLong());
      return new Node(version, Map.of(), stampOf(stat), stat.inode(), 0);
    }
    Node node = new Node(stat.unread(path), Map.of(), stampOf(stat), stat.inode(), 0);
    newFiles.add(new NewFile(path, stat, node, role, git));
    return node;
  }

  private static NewFile.Role roleOf(Path name, Stat stat, Area area) {
    if (area == Area.GIT_OBJECTS
        && stat.isFile()
        && OBJECT_NAME.matcher(name.toString()).matches()) {
      return NewFile.Role.GIT_OBJECT;
    }
    return area == Area.GIT && name.equals(INDEX) ? NewFile.Role.GIT_INDEX : NewFile.Role.ORDINARY;
  }

  /** A file that was written just now could be written again without getting another stamp. */
  private long stampOf(Stat stat) {
    return Stat.isBefore(stat.changed(), started) ? stat.stamp() : 0;
  }

  private static boolean holdsOnlyObjects(Node folder) {
    return folder.children().values().stream()
        .allMatch(child -> child.version().equals(Version.GIT_OBJECT));
  }

  private static boolean isTracked(Path folder, @Nullable Tracked tracked) {
    return tracked != null && tracked.hasFilesIn(folder);
  }

  private static Node unread(Path path, Stat stat, Node old) throws IOException {
    Version version = stat.unread(path);
    return version.equals(old.version()) ? old : new Node(version, Map.of(), 0, stat.inode(), 0);
  }
}
