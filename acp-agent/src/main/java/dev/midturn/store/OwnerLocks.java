package dev.midturn.store;

import dev.midturn.inbox.Refusal;
import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Who owns each session: an OS lock on one byte of a file, which ends with its process however that
 * dies.
 *
 * <p>Closing any channel to a file drops all of the process's locks on it. So there is one file, it
 * is opened once, and a process never probes a lock of its own.
 */
final class OwnerLocks implements AutoCloseable {
  private static final int SERIAL_BITS = 29;

  /** Static because OS locks belong to the whole process. */
  private static final Set<Path> OPEN_FILES = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final Map<SessionId, FileLock> held = new ConcurrentHashMap<>();

  private OwnerLocks(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static OwnerLocks open(Path folder) throws IOException {
    Path file = OwnerOnly.createFolder(folder).toRealPath().resolve("owners.lock");
    if (!OPEN_FILES.add(file)) {
      throw Refusal.unavailable(
          "This process has the store in " + folder + " open already; share that one", null);
    }
    try {
      return new OwnerLocks(
          file,
          FileChannel.open(
              file, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), OwnerOnly.FILE));
    } catch (IOException e) {
      OPEN_FILES.remove(file);
      throw e;
    }
  }

  /** An id of the form {@code digits_digits}, whose two numbers say which byte is its lock. */
  static SessionId newSessionId(Instant now) {
    return new SessionId(
        now.getEpochSecond() + "_" + ThreadLocalRandom.current().nextInt(1, 1 << SERIAL_BITS));
  }

  /** Keeps two processes from creating or migrating the store at once. */
  FileLock lockForOpening() throws IOException {
    return channel.lock(0, 1, false);
  }

  boolean holds(SessionId id) {
    return held.containsKey(id);
  }

  boolean tryTake(SessionId id) {
    if (holds(id)) {
      return false;
    }
    FileLock lock = tryLock(id);
    if (lock != null) {
      held.put(id, lock);
    }
    return lock != null;
  }

  boolean isTaken(SessionId id) {
    boolean free = tryTake(id);
    if (free) {
      release(id);
    }
    return !free;
  }

  void release(SessionId id) {
    // Inside the map's lock, so that the id is not free before its byte is.
    held.computeIfPresent(
        id,
        (key, lock) -> {
          try {
            lock.release();
            return null;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      held.clear();
    } finally {
      OPEN_FILES.remove(file);
    }
  }

  private @Nullable FileLock tryLock(SessionId id) {
    String[] numbers = id.value().split("_", 2);
    long position = Long.parseLong(numbers[0]) << SERIAL_BITS | Long.parseLong(numbers[1]);
    try {
      return channel.tryLock(position, 1, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
