package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What one scan gains from the git repositories that it comes across. */
final class Repositories {
  private final Archive archive;
  private final Map<Path, Tracked> indexes;
  private final Limits limits;
  private final List<Path> roots;
  private final String searchPath;
  private final AbortSignal abort;
  private final Map<Tracked, HeldByGit> held = new ConcurrentHashMap<>();
  private final AtomicLong newBytes = new AtomicLong();
  private final AtomicLong roomForObjects;

  /** {@code indexes} outlasts the scan, and has them by work tree. */
  Repositories(
      Archive archive,
      Map<Path, Tracked> indexes,
      Limits limits,
      List<Path> roots,
      String searchPath,
      AbortSignal abort) {
    this.archive = archive;
    this.indexes = indexes;
    this.limits = limits;
    this.roots = roots;
    this.searchPath = searchPath;
    this.abort = abort;
    roomForObjects =
        new AtomicLong(Math.min(limits.workspaceBytes(), Limits.room(archive.folder())) / 2);
  }

  Tracked at(Path workTree) {
    return indexes.computeIfAbsent(workTree, Tracked::new);
  }

  /** Keeps one of git's objects: as a link, or on another disk as a copy while there is room. */
  boolean keepObject(Path object, Stat stat) throws IOException {
    if (archive.contents().linkGitObject(object)) {
      return true;
    } else if (roomForObjects.addAndGet(-NewFile.costOf(stat)) < 0) {
      return false;
    }
    try {
      archive.contents().copyGitObject(object);
      return true;
    } catch (NoSuchFileException | AccessDeniedException e) {
      return false;
    }
  }

  /**
   * What git holds of a work tree in which the file {@code stat} is new. Asking takes as long as
   * reading the index, so the first few new files are simply copied.
   */
  HeldByGit heldBy(Tracked tracked, Stat stat, Node old) throws IOException {
    HeldByGit known = held.get(tracked);
    if (known != null) {
      return known;
    }
    boolean heldBeforeRestart =
        old.version().kind() == Version.Kind.FILE && old.copiedBytes() == 0 && old.inode() == 0;
    boolean copyable = stat.size() <= limits.fileBytes();
    if (!copyable
        || (!heldBeforeRestart
            && newBytes.addAndGet(NewFile.costOf(stat)) <= limits.askGitBytes())) {
      return HeldByGit.NOTHING;
    }
    Git git = Git.bare(archive.contents().repository(), roots, searchPath);
    return held.computeIfAbsent(tracked, any -> HeldByGit.read(tracked, git, abort));
  }
}
