package dev.midturn.checkpoint.archive;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;

/**
 * How much undo may keep.
 *
 * @param fileBytes the largest file that is copied
 * @param workspaceBytes the most that one snapshot copies, which leaves out what git holds
 * @param totalBytes for the snapshots of all workspaces, beyond which the oldest go
 * @param askGitBytes below this, copying new files is quicker than asking whether git holds them
 * @param linkBytes a pack of git's from this size up is linked, which costs each command a mount
 * @param entries the most files and folders in a workspace, which bounds memory
 * @param largeEntries beyond this many, folders are watched and no request waits for a scan
 */
public record Limits(
    long fileBytes,
    long workspaceBytes,
    long totalBytes,
    long askGitBytes,
    long linkBytes,
    int entries,
    int largeEntries,
    Duration age) {
  public static final Limits DEFAULT =
      new Limits(
          1L << 30, 4L << 30, 10L << 30, 1L << 20, 1L << 20, 500_000, 500, Duration.ofDays(30));

  /** What snapshots may still write beside {@code folder}. They leave 1 GiB, or a tenth, free. */
  public static long room(Path folder) {
    File disk = folder.toFile();
    return disk.getUsableSpace() - Math.min(1L << 30, disk.getTotalSpace() / 10);
  }
}
