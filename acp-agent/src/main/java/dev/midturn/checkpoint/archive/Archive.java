package dev.midturn.checkpoint.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.io.OwnerOnly;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOSupplier;

/**
 * All that is kept for one workspace. Its sessions share it, so that only the first pays for
 * reading every file. It is used {@link #alone}.
 */
public final class Archive {
  private static final Duration LOCK_RETRY = Duration.ofMillis(2);

  private final Path folder;
  private final Contents contents;
  private final TreeLog trees;
  private final Watcher watcher;

  /** A file lock belongs to the whole process, so its threads take turns first. */
  private final Semaphore turn = new Semaphore(1);

  Archive(Path folder, AtomicLong addedBytes) {
    this.folder = folder;
    contents = new Contents(folder, addedBytes);
    trees = new TreeLog(treesFolder());
    watcher = new Watcher(folder.resolve("barrier"));
  }

  /** Does {@code work} while no other thread or process uses the archive. */
  @CanIgnoreReturnValue
  public <T> T alone(AbortSignal abort, IOSupplier<T> work) throws IOException {
    while (!turn.tryAcquire()) {
      abort.sleep(LOCK_RETRY);
    }
    // The lock is beside the folder, because the folder is deleted under it.
    try (FileChannel lock =
        FileChannel.open(
            OwnerOnly.createFolder(requireNonNull(folder.getParent()))
                .resolve("." + folder.getFileName() + ".lock"),
            Set.of(CREATE, WRITE),
            OwnerOnly.FILE)) {
      while (!tryLock(lock)) {
        abort.sleep(LOCK_RETRY);
      }
      OwnerOnly.createFolder(folder);
      return work.get();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } finally {
      turn.release();
    }
  }

  public Path folder() {
    return folder;
  }

  public Contents contents() {
    return contents;
  }

  public TreeLog trees() {
    return trees;
  }

  public Watcher watcher() {
    return watcher;
  }

  /** Marks the archive as one that {@code session} uses, before it writes anything there. */
  public void enter(SessionId session) throws IOException {
    OwnerOnly.createFolder(folderOf(session));
  }

  public void save(SessionId session, String id, Recording recording) throws IOException {
    recording.save(folderOf(session).resolve(id));
  }

  /** Empty if it has expired, or never ended. */
  public Optional<Recording> find(SessionId session, String id) throws IOException {
    Path file = folderOf(session).resolve(id);
    return Files.exists(file) ? Optional.of(Recording.read(file)) : Optional.empty();
  }

  /** Where the report of the plan {@code id} waits until the plan has been carried out. */
  public Path reportOf(SessionId session, String id) {
    return reportOf(folderOf(session).resolve(id));
  }

  static Path reportOf(Path recording) {
    return recording.resolveSibling("." + recording.getFileName() + ".report");
  }

  Path folderOf(SessionId session) {
    return sessionsFolder().resolve(nameOf(session));
  }

  Path sessionsFolder() {
    return folder.resolve("sessions");
  }

  Path treesFolder() {
    return folder.resolve("trees");
  }

  /** A file name for a session, whatever its id holds. */
  static String nameOf(SessionId session) {
    return URLEncoder.encode(session.value(), UTF_8).replace(".", "%2E");
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldByAnotherHostInThisProcess) {
      return false;
    }
  }
}
