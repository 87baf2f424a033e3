package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.TreeLog;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.AbortSignal;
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

/** Takes a snapshot: lists the folders, and keeps the content of each file that is new. */
final class Scanner {
  /**
   * An index of up to this size is copied, which is safer than a link and costs next to nothing.
   */
  private static final long SMALL_INDEX_BYTES = 256 << 10;

  /** {@code uncovered} are the files and folders whose content is not kept. */
  record Snapshot(Node top, TreeLog.Position position, List<Path> uncovered) {}

  private final Archive archive;
  private final Path storeFolder;
  private final Limits limits;
  private final String searchPath;
  private final Map<Path, Tracked> indexes = new ConcurrentHashMap<>();

  Scanner(Archive archive, Path storeFolder, Limits limits, String searchPath) {
    this.archive = archive;
    this.storeFolder = storeFolder;
    this.limits = limits;
    this.searchPath = searchPath;
  }

  Snapshot scan(List<Path> roots, AbortSignal abort) throws IOException {
    Repositories repositories =
        new Repositories(archive, indexes, limits, roots, searchPath, abort);
    Walk walk = new Walk(roots, storeFolder.toRealPath(), limits, repositories, abort);
    Node top = walk.from(archive.trees().latest());
    List<NewFile> files = new ArrayList<>(walk.newFiles);
    List<Path> uncovered = new ArrayList<>(walk.unreadable);
    leaveOut(files, uncovered, file -> file.stat().size() > limits.fileBytes());
    leaveOut(files, uncovered, file -> file.stat().isFile() && isForbidden(file.path()));
    List<Path> tooMuch = Uncovered.choose(files, roots, room(walk));
    files.removeIf(file -> tooMuch.stream().anyMatch(file.path()::startsWith));
    uncovered.addAll(tooMuch);
    copy(files, abort);
    return new Snapshot(top, archive.trees().append(top), List.copyOf(uncovered));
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
    if (file.role() == NewFile.Role.GIT_OBJECT) {
      contents.copyGitObject(file.path());
      file.node().settle(Version.GIT_OBJECT, 0);
      return;
    } else if (file.git() != HeldByGit.NOTHING) {
      // It may only have been touched, as all files are when a repository is copied.
      long id = Contents.idOf(file.path());
      if (file.git().holds(id)) {
        file.node().settle(Version.file(stat.mode(), id), 0);
        return;
      }
    }
    long id =
        file.role() == NewFile.Role.GIT_INDEX && stat.size() > SMALL_INDEX_BYTES
            ? contents.keepGitIndex(file.path(), stat)
            : contents.keep(file.path(), stat);
    file.node()
        .settle(stat.isLink() ? Version.link(id) : Version.file(stat.mode(), id), file.cost());
  }
}
