package dev.midturn.tool.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells which is newer when the editor's buffer and the disk differ. The user may have typed
 * without saving, or a command may have changed the file before the editor noticed, and ACP does
 * not say which. So this compares both with the last pair for which the answer was known.
 */
final class BufferHistory {
  enum Newer {
    /** The buffer is newer, or both are the same. */
    BUFFER,
    DISK,
    /** Each has changes that the other lacks. Only the user can merge them. */
    BOTH,
    /** Both changed between turns. Most likely the user saved and then typed on. */
    UNKNOWN
  }

  private record Pair(Fingerprint disk, Fingerprint buffer) {}

  private final Map<Path, Pair> understood = new ConcurrentHashMap<>();
  private volatile @Nullable Instant firstTurn;
  private volatile Instant thisTurn = Instant.MAX;

  void turnStarted(Instant at) {
    thisTurn = at;
    if (firstTurn == null) {
      firstTurn = at;
    }
  }

  Newer compare(Path file, @Nullable String disk, String buffer) {
    Pair now = new Pair(Fingerprint.of(disk), Fingerprint.of(buffer));
    Newer newer = compare(file, understood.get(file), now);
    if (newer == Newer.BUFFER) {
      understood.put(file, now);
    }
    return newer;
  }

  /** From now on {@code buffer} counts as made from {@code disk}. */
  void accept(Path file, @Nullable String disk, String buffer) {
    understood.put(file, new Pair(Fingerprint.of(disk), Fingerprint.of(buffer)));
  }

  private Newer compare(Path file, @Nullable Pair last, Pair now) {
    if (now.disk().equals(now.buffer())) {
      return Newer.BUFFER;
    } else if (last == null) {
      if (!changedSince(file, firstTurn)) {
        return Newer.BUFFER;
      }
    } else if (now.disk().equals(last.disk()) || now.disk().equals(last.buffer())) {
      return Newer.BUFFER;
    } else if (now.buffer().equals(last.buffer())) {
      return last.buffer().equals(last.disk()) ? Newer.DISK : Newer.BOTH;
    }
    return changedSince(file, thisTurn) ? Newer.BOTH : Newer.UNKNOWN;
  }

  /** Goes by ctime, since {@code mv} and {@code cp -p} keep the modification time. */
  private static boolean changedSince(Path file, @Nullable Instant since) {
    try {
      return since != null
          && Files.getAttribute(file, "unix:ctime") instanceof FileTime changed
          && changed.toInstant().isAfter(since);
    } catch (IOException e) {
      return false; // The buffer has never been saved.
    }
  }
}
