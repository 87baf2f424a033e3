package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.TreeLog;
import dev.midturn.checkpoint.archive.Watcher;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOPredicate;

/** Takes a snapshot: lists the folders, and keeps the content of each file that is new. */
final class Scanner {

  record Snapshot(Node top, TreeLog.Position position, Checkpoints.Gaps gaps) {}

  /** What a scan is for. */
  enum Purpose {
    /** It looks at every file. */
    RECORD,
    /** A command waits for it, so it passes over the folders that are known to be quiet. */
    BEFORE_COMMAND,
    /** A job is running, although no recording says so yet. */
    BEFORE_JOB
  }

  private final Archive archive;
  private final Archives archives;
  private final Limits limits;
  private final String searchPath;
  private final Map<Path, Tracked> indexes = new ConcurrentHashMap<>();

  private volatile int entries = -1;

  Scanner(Archive archive, Archives archives, Limits limits, String searchPath) {
    this.archive = archive;
    this.archives = archives;
    this.limits = limits;
    this.searchPath = searchPath;
  }

  /** The files and folders that the last full scan came across, or -1 if there has been none. */
  int entries() {
    return entries;
  }

  Snapshot scan(List<Path> roots, Purpose purpose, AbortSignal abort) throws IOException {
    return scan(roots, archive.trees().latest(), purpose, abort);
  }

  private Snapshot scan(List<Path> roots, Node latest, Purpose purpose, AbortSignal abort)
      throws IOException {
    // A command that is running already would not find a new link read-only.
    IOPredicate<Path> mayLink =
        pack -> purpose != Purpose.BEFORE_JOB && !archives.board().isInReach(pack);
    Repositories repositories =
        new Repositories(archive, mayLink, indexes, limits, roots, searchPath, abort);
    Watcher watcher = archive.watcher();
    boolean full = watcher.scanBegins(latest, roots, purpose != Purpose.BEFORE_COMMAND);
    Walk walk =
        new Walk(roots, archives.storeFolder().toRealPath(), limits, repositories, watcher, abort);
    Node top = walk.from(latest);
    if (repositories.lostAPack()) {
      return scan(roots, Node.ABSENT, purpose, abort);
    } else if (full || entries < 0) {
      entries = walk.entries();
    }
    List<NewFile> files = new ArrayList<>(walk.newFiles);
    List<Path> uncovered = new ArrayList<>(walk.unreadable);
    leaveOut(files, uncovered, file -> file.stat().size() > limits.fileBytes());
    leaveOut(files, uncovered, file -> file.stat().isFile() && isForbidden(file.path()));
    List<Path> tooMuch = Uncovered.choose(files, roots, room(walk));
    files.removeIf(file -> tooMuch.stream().anyMatch(file.path()::startsWith));
    uncovered.addAll(tooMuch);
    copy(files, abort);
    TreeLog.Position position = archive.trees().append(top);
    watcher.scanEnded(top);
    return new Snapshot(
        top, position, new Checkpoints.Gaps(List.copyOf(uncovered), List.copyOf(walk.sharedPacks)));
  }

  private long room(Walk walk) {
    return Math.min(
        limits.workspaceBytes() - walk.copiedBytes.sum(), Limits.room(archive.folder()));
  }

  private static void leaveOut(
      List<NewFile> files, List<Path> uncovered, Predicate<NewFile> chosen) {
    files.removeIf(file -> chosen.test(file) && uncovered.add(file.path()));
  }

  private static boolean isForbidden(Path file) {
    return !Files.isReadable(file) && Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }

  private void copy(List<NewFile> files, AbortSignal abort) {
    files.parallelStream()
        .forEach(
            file -> {
              abort.check();
              try {
                keep(file);
              } catch (NoSuchFileException | AccessDeniedException changedMeanwhile) {
                // It stays unread, and the next scan looks again.
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private void keep(NewFile file) throws IOException {
    Contents contents = archive.contents();
    Stat stat = file.stat();
    if (file.git() != HeldByGit.NOTHING) {
      // It may only have been touched, as all files are when a repository is copied.
      long id = Contents.idOf(file.path());
      if (file.git().holds(id)) {
        file.node().settle(Version.file(stat.mode(), id), 0);
        return;
      }
    }
    // If compressing has failed, so will copying, and with an exception that says why.
    Long compressed =
        file.beingKept() == null ? null : file.beingKept().exceptionally(failure -> null).join();
    long id = compressed == null ? contents.keep(file.path(), stat) : compressed;
    file.node()
        .settle(stat.isLink() ? Version.link(id) : Version.file(stat.mode(), id), file.cost());
  }
}
