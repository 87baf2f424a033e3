package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.TreeLog;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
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
    Contents contents = archive.contents();
    Walk walk =
        new Walk(
            roots,
            storeFolder.toRealPath(),
            limits.entries(),
            contents,
            workTree -> indexes.computeIfAbsent(workTree, Tracked::new),
            abort);
    Node top = walk.from(archive.trees().latest());
    List<NewFile> files = new ArrayList<>(walk.newFiles);
    List<Path> uncovered = new ArrayList<>(walk.unreadable);
    leaveOut(files, uncovered, file -> file.stat().size() > limits.fileBytes());

    if (files.stream().filter(it -> it.tracked() != null).mapToLong(NewFile::cost).sum()
        > limits.askGitBytes()) {
      // Objects on another disk are copied first, since they spare the copying of what they hold.
      List<NewFile> objects =
          files.stream().filter(file -> file.role() == NewFile.Role.GIT_OBJECT).toList();
      if (objects.stream().mapToLong(NewFile::cost).sum() < room(walk) / 2) {
        copy(objects, abort);
      }
      new Borrowing(Git.bare(contents.repository(), roots, searchPath), abort).settle(files);
      files.removeIf(file -> !file.node().version().isUnread());
    }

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
                file.node()
                    .settle(keep(file), file.role() == NewFile.Role.GIT_OBJECT ? 0 : file.cost());
              } catch (NoSuchFileException | AccessDeniedException changedMeanwhile) {
                // It stays unread, and the next scan looks again.
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private Version keep(NewFile file) throws IOException {
    Contents contents = archive.contents();
    if (file.role() == NewFile.Role.GIT_OBJECT) {
      contents.copyGitObject(file.path());
      return Version.GIT_OBJECT;
    }
    long id =
        file.role() == NewFile.Role.GIT_INDEX && file.stat().size() > SMALL_INDEX_BYTES
            ? contents.keepGitIndex(file.path(), file.stat())
            : contents.keep(file.path(), file.stat());
    return file.stat().isLink() ? Version.link(id) : Version.file(file.stat().mode(), id);
  }
}
