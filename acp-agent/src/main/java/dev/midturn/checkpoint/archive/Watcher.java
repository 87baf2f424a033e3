package dev.midturn.checkpoint.archive;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.config.OwnerOnly;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Knows the folders below which nothing has happened since the last scan, so that the scan before a
 * command can pass over them.
 *
 * <p>The kernel reports no write through a memory map, another hard link or another machine. So
 * this is only a short cut: a full scan follows each command, and is trusted for a few seconds.
 */
public final class Watcher {
  private static final Duration TRUSTED = Duration.ofSeconds(10);
  private static final Duration BARRIER_TIMEOUT = Duration.ofSeconds(1);

  /** Where this file is missing, the JDK polls, which is no help. */
  private static final Path WATCH_LIMIT = Path.of("/proc/sys/fs/inotify/max_user_watches");

  private static final Set<String> LOCAL_DISKS =
      Set.of("ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay");

  /** A folder as it was scanned, and the size of the archive's copies of all that is below it. */
  public record Quiet(long stamp, long copiedBytes) {}

  private record Started(WatchService service, WatchKey barrier, int maxWatches) {}

  private final Path barrier;
  private final Map<WatchKey, Path> folders = new ConcurrentHashMap<>();
  private final Map<Path, Quiet> quiet = new ConcurrentHashMap<>();
  private volatile @Nullable Started started;
  private volatile boolean tried;

  /** The snapshot that {@link #quiet} refers to. */
  private @Nullable Node snapshot;

  private List<Path> roots = List.of();
  private long lastFullScan;

  /** {@code barrier} is a folder for the watcher's own use. */
  Watcher(Path barrier) {
    this.barrier = barrier;
  }

  /** Whether a full scan now would let the scan before a command that comes soon be short. */
  public boolean wantsFullScan() {
    return started != null && isOlder(TRUSTED.dividedBy(2));
  }

  /** Returns whether the scan that begins will be full, as it is if {@code full} says so. */
  public boolean scanBegins(Node latest, List<Path> scanned, boolean full) {
    Started watching = started;
    boolean caughtUp = watching != null && catchUp(watching);
    boolean trusted =
        caughtUp && !full && latest == snapshot && scanned.equals(roots) && !isOlder(TRUSTED);
    if (!trusted) {
      quiet.clear();
      lastFullScan = System.nanoTime();
    }
    snapshot = null;
    roots = scanned;
    return !trusted;
  }

  public void scanEnded(Node taken) {
    snapshot = taken;
  }

  /** Makes {@link #watch} work from now on, if the system allows it. */
  public void start() {
    if (!tried) {
      tryToStart();
    }
  }

  /** Call it before {@code folder} is listed. False if its changes will not be reported. */
  public boolean watch(Path folder) {
    Started watching = started;
    quiet.remove(folder);
    try {
      if (watching == null || folders.size() >= watching.maxWatches()) {
        return false;
      }
      folders.put(
          folder.register(watching.service(), ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY), folder);
      return true;
    } catch (IOException goneOrOutOfWatches) {
      return false;
    }
  }

  /** Notes that {@code folder} and all the folders below it are watched, and have been scanned. */
  public void settle(Path folder, Quiet scanned) {
    quiet.put(folder, scanned);
  }

  /** Null unless {@code folder} was settled and nothing has been reported below it since. */
  public @Nullable Quiet quiet(Path folder) {
    return quiet.get(folder);
  }

  private synchronized void tryToStart() {
    try {
      if (!tried && Files.exists(WATCH_LIMIT) && areLocal(roots)) {
        // The user's editors and servers need watches too, and fail without them.
        int maxWatches = Integer.parseInt(Files.readAllLines(WATCH_LIMIT).get(0)) / 8;
        WatchService service = barrier.getFileSystem().newWatchService();
        Cleaner.create().register(this, () -> close(service));
        started =
            new Started(
                service,
                OwnerOnly.createFolder(barrier).register(service, ENTRY_DELETE),
                maxWatches);
      }
    } catch (IOException outOfWatchers) {
      // Every scan is a full one.
    } finally {
      tried = true;
    }
  }

  /** Reports come in order, so all earlier ones are in once that of a file of our own is. */
  private boolean catchUp(Started watching) {
    try {
      if (!watching.barrier().isValid()) {
        return restart(watching);
      }
      WatchKey key;
      String name = UUID.randomUUID().toString();
      Files.delete(Files.createFile(barrier.resolve(name)));
      boolean reached = false;
      while (!reached) {
        key = watching.service().poll(BARRIER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        if (key == null) {
          return restart(watching);
        }
        reached = take(key).contains(name);
      }
      // Another process may have signalled the barrier's key earlier, and so ahead of others.
      for (int left = folders.size();
          left > 0 && (key = watching.service().poll()) != null;
          left--) {
        var unused = take(key);
      }
      return true;
    } catch (IOException e) {
      return restart(watching);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Takes note of a report, and returns the names that are in it. */
  private List<String> take(WatchKey key) {
    List<String> names =
        key.pollEvents().stream().map(event -> String.valueOf(event.context())).toList();
    Path folder = key.reset() ? folders.get(key) : folders.remove(key);
    for (; folder != null; folder = folder.getParent()) {
      quiet.remove(folder);
    }
    return names;
  }

  /** A sweep has removed the barrier, or reports have been lost. */
  private boolean restart(Started watching) {
    close(watching.service());
    folders.clear();
    started = null;
    tried = false;
    return false;
  }

  private boolean isOlder(Duration age) {
    return System.nanoTime() - lastFullScan > age.toNanos();
  }

  private static boolean areLocal(List<Path> roots) throws IOException {
    for (Path root : roots) {
      if (!LOCAL_DISKS.contains(Files.getFileStore(root).type())) {
        return false;
      }
    }
    return true;
  }

  private static void close(WatchService service) {
    try {
      service.close();
    } catch (IOException e) {
      // Its watches end with the process.
    }
  }
}
