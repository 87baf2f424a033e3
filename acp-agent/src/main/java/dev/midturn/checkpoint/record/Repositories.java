package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.concurrent.Daemons;
import dev.midturn.git.Git;
import dev.midturn.git.ObjectFiles;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOPredicate;
import org.jspecify.annotations.Nullable;

/** What one scan gains from the git repositories that it comes across. */
final class Repositories {
  /** A larger index is compressed, since it can be a tenth of the whole repository. */
  private static final long SMALL_INDEX_BYTES = 256 << 10;

  /** What has become of a file that is named as one of git's objects. */
  enum Kept {
    LINKED,
    COPIED,
    /** It is damaged, or there is no room for it just now. It is treated like any other file. */
    NOT
  }

  private final Archive archive;
  private final IOPredicate<Path> mayLink;
  private final Map<Path, Tracked> indexes;
  private final Limits limits;
  private final List<Path> roots;
  private final String searchPath;
  private final AbortSignal abort;
  private final Map<Tracked, HeldByGit> held = new ConcurrentHashMap<>();
  private final AtomicLong newBytes = new AtomicLong();
  private final AtomicLong roomForObjects;
  private volatile boolean lostAPack;

  /** {@code indexes} outlasts the scan, and has them by work tree. */
  Repositories(
      Archive archive,
      IOPredicate<Path> mayLink,
      Map<Path, Tracked> indexes,
      Limits limits,
      List<Path> roots,
      String searchPath,
      AbortSignal abort) {
    this.archive = archive;
    this.mayLink = mayLink;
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

  Kept keepObject(Path object, Stat stat) throws IOException {
    Contents contents = archive.contents();
    Path kept = contents.fileOf(object, Version.GIT_OBJECT);
    try {
      if (Files.exists(kept)) {
        return Files.isSameFile(kept, object)
            ? checkLink(kept)
            : contents.hasGitObject(object) ? Kept.COPIED : Kept.NOT;
      } else if (ObjectFiles.isShareable(object, limits.linkBytes())
          && mayLink.test(object)
          && contents.linkGitObject(object)) {
        return Kept.LINKED;
      }
      return roomForObjects.addAndGet(-NewFile.costOf(stat)) >= 0 && contents.copyGitObject(object)
          ? Kept.COPIED
          : Kept.NOT;
    } catch (NoSuchFileException | AccessDeniedException e) {
      return Kept.NOT;
    }
  }

  /** Starts compressing a large index, which takes as long as a good part of the scan. */
  @Nullable CompletableFuture<Long> keepIndex(Path index, Stat stat) {
    if (!stat.isFile()
        || stat.size() <= SMALL_INDEX_BYTES
        || stat.size() > limits.fileBytes()
        || roomForObjects.addAndGet(-stat.size()) < 0) {
      return null;
    }
    return Daemons.call("index", () -> archive.contents().keepCompressed(index));
  }

  /**
   * Whether a linked pack was overwritten outside the sandbox, so that git holds less than it did.
   */
  boolean lostAPack() {
    return lostAPack;
  }

  private Kept checkLink(Path kept) throws IOException {
    if (ObjectFiles.isIntact(kept, kept)) {
      return Kept.LINKED;
    }
    Files.delete(kept);
    lostAPack = true;
    return Kept.NOT;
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
