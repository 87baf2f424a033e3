package dev.midturn.checkpoint.archive;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.tool.file.FolderWatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Knows the folders below which nothing has happened since the last scan, so that the next can pass
 * over them. Not every write is reported, so the time of every file is checked as well: after each
 * command, and before one unless that was done a few seconds ago.
 */
public final class Watcher {
  private static final Duration TRUSTED = Duration.ofSeconds(10);

  /** A folder as it was scanned, and the size of the archive's copies of all that is below it. */
  public record Quiet(long stamp, Map<Path, Node> children, long copiedBytes) {}

  private final Path barrier;
  private final Map<Path, Quiet> quiet = new ConcurrentHashMap<>();
  private volatile @Nullable FolderWatch watch;
  private volatile boolean tried;

  /** The snapshot that {@link #quiet} refers to. */
  private @Nullable Node snapshot;

  private List<Path> roots = List.of();
  private long lastCheck;

  /** {@code barrier} is a folder for the watcher's own use. */
  Watcher(Path barrier) {
    this.barrier = barrier;
  }

  /** Whether a thorough scan now would let the scan before a command that comes soon be short. */
  public boolean wantsThoroughScan() {
    return watch != null && isOlder(TRUSTED.dividedBy(2));
  }

  /** Returns whether the scan that begins has to list every folder. */
  public boolean scanBegins(Node latest, List<Path> scanned, boolean thorough) {
    long now = Stat.now();
    boolean known = catchUp() && latest == snapshot && scanned.equals(roots) && lastCheck <= now;
    snapshot = null;
    roots = scanned;
    if (!known) {
      quiet.clear();
      lastCheck = now;
    } else if (thorough || isOlder(TRUSTED)) {
      quiet.entrySet().parallelStream()
          .filter(folder -> mayHaveChanged(folder.getKey(), folder.getValue()))
          .map(Map.Entry::getKey)
          .toList()
          .forEach(this::unsettle);
      lastCheck = now;
    }
    return !known;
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
    changed.get().forEach(this::unsettle);
    return true;
  }

  private void unsettle(Path folder) {
    for (Path up = folder; up != null; up = up.getParent()) {
      quiet.remove(up);
    }
  }

  /** A build folder counts too, since git may have begun to track something in it. */
  private boolean mayHaveChanged(Path folder, Quiet scanned) {
    for (Map.Entry<Path, Node> child : scanned.children().entrySet()) {
      Version version = child.getValue().version();
      if (version.isUnread()
          || (!version.isFolder() && wasWritten(folder.resolve(child.getKey())))) {
        return true;
      }
    }
    return wasWritten(folder);
  }

  /** Java reads this time in half of what it takes to read a file's whole {@link Stat}. */
  private boolean wasWritten(Path path) {
    try {
      return !Stat.isBefore(
          Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS).to(TimeUnit.NANOSECONDS),
          lastCheck);
    } catch (IOException gone) {
      return true;
    }
  }

  private boolean isOlder(Duration age) {
    return Stat.now() - lastCheck > age.toNanos();
  }
}
