package dev.midturn.checkpoint.archive;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.tool.file.FolderWatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows the folders below which nothing has happened since the last scan, so that the scan before a
 * command can pass over them. Not every write is reported, so this is only a short cut: a full scan
 * follows each command, and is trusted for a few seconds.
 */
public final class Watcher {
  private static final Duration TRUSTED = Duration.ofSeconds(10);

  /** A folder as it was scanned, and the size of the archive's copies of all that is below it. */
  public record Quiet(long stamp, long copiedBytes) {}

  private final Path barrier;
  private final Map<Path, Quiet> quiet = new ConcurrentHashMap<>();
  private volatile @Nullable FolderWatch watch;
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
    return watch != null && isOlder(TRUSTED.dividedBy(2));
  }

  /** Returns whether the scan that begins will be full, as it is if {@code full} says so. */
  public boolean scanBegins(Node latest, List<Path> scanned, boolean full) {
    boolean trusted =
        catchUp() && !full && latest == snapshot && scanned.equals(roots) && !isOlder(TRUSTED);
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
      synchronized (this) {
        watch = tried ? watch : FolderWatch.start(barrier, roots);
        tried = true;
      }
    }
  }

  /** Call it before {@code folder} is listed. False if its changes will not be reported. */
  public boolean watch(Path folder) {
    FolderWatch started = watch;
    quiet.remove(folder);
    return started != null && started.add(folder);
  }

  /** Notes that {@code folder} and all the folders below it are watched, and have been scanned. */
  public void settle(Path folder, Quiet scanned) {
    quiet.put(folder, scanned);
  }

  /** Null unless {@code folder} was settled and nothing has been reported below it since. */
  public @Nullable Quiet quiet(Path folder) {
    return quiet.get(folder);
  }

  private boolean catchUp() {
    FolderWatch started = watch;
    Optional<Set<Path>> changed = started == null ? Optional.empty() : started.takeChanged();
    if (changed.isEmpty()) {
      watch = null;
      tried = false;
      return false;
    }
    for (Path folder : changed.get()) {
      for (Path up = folder; up != null; up = up.getParent()) {
        quiet.remove(up);
      }
    }
    return true;
  }

  private boolean isOlder(Duration age) {
    return System.nanoTime() - lastFullScan > age.toNanos();
  }
}
