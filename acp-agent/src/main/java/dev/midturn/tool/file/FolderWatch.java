package dev.midturn.tool.file;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tells in which folders something has happened, through Linux's inotify. That reports no write
 * through a memory map or through a hard link elsewhere.
 */
public final class FolderWatch implements AutoCloseable {
  private static final Duration BARRIER_TIMEOUT = Duration.ofSeconds(1);

  /** Where this file is missing, the JDK polls, which is no help. */
  private static final Path WATCH_LIMIT = Path.of("/proc/sys/fs/inotify/max_user_watches");

  /** On other disks, another machine can write unreported. */
  private static final Set<String> LOCAL_DISKS =
      Set.of("ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay");

  /** The user's editors and servers fail without watches, so a process takes at most a quarter. */
  private static final int MAX_OPEN = 4;

  private static final Semaphore OPEN = new Semaphore(MAX_OPEN);
  private static final Cleaner CLEANER = Cleaner.create();

  private record Added(WatchKey key, @Nullable Object inode) {}

  private final WatchService service;
  private final Cleaner.Cleanable closing;
  private final Path barrier;
  private final int maxFolders;
  private final Map<WatchKey, Path> folders = new ConcurrentHashMap<>();
  private final Map<Path, Added> added = new ConcurrentHashMap<>();

  private FolderWatch(Path barrier, int maxFolders) throws IOException {
    WatchService opened = barrier.getFileSystem().newWatchService();
    this.service = opened;
    this.barrier = barrier;
    this.maxFolders = maxFolders;
    closing = CLEANER.register(this, () -> release(opened));
  }

  /**
   * Null if the system cannot watch below {@code roots}. One that is not closed ends when it is
   * collected.
   *
   * @param barrier a folder for its own use, which is made if need be
   */
  public static @Nullable FolderWatch start(Path barrier, List<Path> roots) {
    if (!Files.exists(WATCH_LIMIT) || !OPEN.tryAcquire()) {
      return null;
    }
    try {
      if (areLocal(roots)) {
        int limit = Integer.parseInt(Files.readAllLines(WATCH_LIMIT).get(0));
        return new FolderWatch(OwnerOnly.createFolder(barrier), limit / (4 * MAX_OPEN));
      }
    } catch (IOException outOfWatchers) {
      // The caller looks at every folder.
    }
    OPEN.release();
    return null;
  }

  /** Call it before {@code folder} is read. False if its changes will not be reported. */
  public boolean add(Path folder) {
    try {
      Object inode = Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
      Added known = added.get(folder);
      // Registering is a round trip to another thread, which takes longer than listing the folder.
      if (known != null && known.key().isValid() && Objects.equals(inode, known.inode())) {
        return true;
      } else if (folders.size() >= maxFolders) {
        return false;
      }
      WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
      forget(folders.put(key, folder), key);
      added.put(folder, new Added(key, inode));
      return true;
    } catch (IOException | ClosedWatchServiceException goneOrOutOfWatches) {
      return false;
    }
  }

  /**
   * The folders that have changed between the last call and this one, each by the name under which
   * it was last added. Empty if that is not known, and then the watch is closed.
   */
  public Optional<Set<Path>> takeChanged() {
    Set<Path> changed = new HashSet<>();
    try {
      if (catchUp(changed)) {
        return Optional.of(changed);
      }
    } catch (IOException | ClosedWatchServiceException e) {
      // Its barrier has been removed.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
    return Optional.empty();
  }

  @Override
  public void close() {
    closing.clean();
  }

  /** Reports come in order, so all earlier ones are in once that of a file of our own is. */
  private boolean catchUp(Set<Path> changed) throws IOException, InterruptedException {
    var unused = barrier.register(service, ENTRY_DELETE);
    Path name = Path.of(UUID.randomUUID().toString());
    Files.delete(Files.createFile(barrier.resolve(name)));
    WatchKey key;
    do {
      key = service.poll(BARRIER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      if (key == null) {
        return false;
      }
    } while (!take(key, name, changed));
    // Another process may have signalled the barrier's key earlier, and so ahead of others.
    for (int left = folders.size(); left > 0 && (key = service.poll()) != null; left--) {
      var unusedEnd = take(key, name, changed);
    }
    return true;
  }

  /** Takes note of a report, and returns whether it is of the file {@code name}. */
  private boolean take(WatchKey key, Path name, Set<Path> changed) {
    boolean found = key.pollEvents().stream().anyMatch(event -> name.equals(event.context()));
    Path folder = folders.get(key);
    if (!key.reset()) {
      forget(folders.remove(key), key);
    }
    if (folder != null) {
      changed.add(folder);
    }
    return found;
  }

  /** {@code folder} has been moved or removed, so {@code key} no longer reports under its name. */
  private void forget(@Nullable Path folder, WatchKey key) {
    if (folder != null) {
      added.computeIfPresent(folder, (any, known) -> known.key().equals(key) ? null : known);
    }
  }

  private static boolean areLocal(List<Path> roots) throws IOException {
    for (Path root : roots) {
      if (!LOCAL_DISKS.contains(Files.getFileStore(root).type())) {
        return false;
      }
    }
    return true;
  }

  private static void release(WatchService service) {
    IOUtils.closeQuietly(service);
    OPEN.release();
  }
}
