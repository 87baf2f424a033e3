package dev.midturn.checkpoint.record;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.Watcher;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.ObjectFiles;
import dev.midturn.io.Folders;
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
import java.util.stream.Stream;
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
  final Queue<Path> sharedPacks = new ConcurrentLinkedQueue<>();
  final LongAdder copiedBytes = new LongAdder();

  private final long started = Stat.now();
  private final AtomicInteger entries = new AtomicInteger();
  private final List<Path> roots;
  private final Path ownData;
  private final Limits limits;
  private final Repositories repositories;
  private final Watcher watcher;
  private final AbortSignal abort;

  /** Nothing under {@code ownData} is recorded. */
  Walk(
      List<Path> roots,
      Path ownData,
      Limits limits,
      Repositories repositories,
      Watcher watcher,
      AbortSignal abort) {
    this.watcher = watcher;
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
    Watcher.Quiet quiet = watcher.quiet(path);
    if (quiet != null && quiet.stamp() == stat.stamp() && old.version().isFolder()) {
      copiedBytes.add(quiet.copiedBytes());
      return old;
    }
    boolean mayBeLeftOut = area == Area.FILES && mayBeLeftOut(path, old);
    if (mayBeLeftOut && BuildFolders.isNamedAsOne(path) && !isTracked(path, tracked)) {
      return unread(path, stat, old);
    }
    try {
      boolean watched = watcher.watch(path);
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
      Node node =
          version.equals(old.version()) && children.equals(old.children())
              ? old
              : new Node(version, children, 0, stat.inode(), 0);
      if (watched) {
        settle(path, stat, node.children(), area);
      }
      return node;
    } catch (NotDirectoryException replacedMeanwhile) {
      return Node.ABSENT;
    } catch (FileSystemException forbiddenOrTooDeep) {
      unreadable.add(path);
      return unread(path, stat, old);
    }
  }

  int entries() {
    return entries.get();
  }

  /** Lets the next scan pass over {@code folder}, unless something in it needs a look each time. */
  private void settle(Path folder, Stat stat, Map<Path, Node> children, Area area) {
    long bytes = 0;
    for (Map.Entry<Path, Node> child : children.entrySet()) {
      Node node = child.getValue();
      if (node.version().isFolder()) {
        Watcher.Quiet below = watcher.quiet(folder.resolve(child.getKey()));
        if (below == null) {
          return;
        }
        bytes += below.copiedBytes();
      } else if (node.version().kind() != Version.Kind.UNREAD_FOLDER && needsALook(node, area)) {
        return;
      }
      bytes += node.copiedBytes();
    }
    if (Stream.concat(unreadable.stream(), sharedPacks.stream())
        .noneMatch(it -> it.startsWith(folder))) {
      watcher.settle(folder, new Watcher.Quiet(stat.stamp(), children, bytes));
    }
  }

  /** A large file that git does not hold may be a database, which is written through a map. */
  private static boolean needsALook(Node file, Area area) {
    return file.version().isUnread()
        || (area == Area.FILES && file.copiedBytes() > NewFile.MIN_COST);
  }

  /** A folder that is covered stays so, or one command could uncover it for the next to delete. */
  private boolean mayBeLeftOut(Path folder, Node old) {
    return !old.version().isFolder() && roots.stream().noneMatch(root -> root.startsWith(folder));
  }

  /** The entries of a folder, by name. */
  private Map<Path, Path> list(Path folder) throws IOException {
    List<Path> listed = Folders.list(folder);
    int count = entries.addAndGet(listed.size());
    if (count > limits.entries()) {
      throw new TooLarge(limits.entries());
    } else if (count > limits.largeEntries()) {
      watcher.start();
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
        if (area == Area.GIT_OBJECTS
            && ObjectFiles.isSharedPack(entry.getValue(), limits.linkBytes())) {
          sharedPacks.add(entry.getValue());
        }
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
    Repositories.Kept kept =
        area == Area.GIT_OBJECTS && stat.isFile() && ObjectFiles.isNamedAsOne(path)
            ? repositories.keepObject(path, stat)
            : Repositories.Kept.NOT;
    if (kept != Repositories.Kept.NOT) {
      long cost = kept == Repositories.Kept.LINKED ? 0 : NewFile.costOf(stat);
      copiedBytes.add(cost);
      return new Node(Version.GIT_OBJECT, Map.of(), stampOf(stat), 0, cost);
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
    newFiles.add(
        new NewFile(
            path,
            stat,
            node,
            area == Area.GIT && name.equals(INDEX) ? repositories.keepIndex(path, stat) : null,
            git));
    return node;
  }

  /** A file that was written just now could be written again without getting another stamp. */
  private long stampOf(Stat stat) {
    return Stat.isBefore(stat.changed(), started) ? stat.stamp() : 0;
  }

  private static boolean isTracked(Path folder, @Nullable Tracked tracked) {
    return tracked != null && tracked.hasFilesIn(folder);
  }

  private static Node unread(Path path, Stat stat, Node old) throws IOException {
    Version version = stat.unread(path);
    return version.equals(old.version()) ? old : new Node(version, Map.of(), 0, stat.inode(), 0);
  }
}
