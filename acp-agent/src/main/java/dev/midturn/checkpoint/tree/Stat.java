package dev.midturn.checkpoint.tree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code lstat} says of a path. Times are in nanoseconds since the epoch. */
public record Stat(int typeAndMode, long size, long inode, long modified, long changed) {
  private static final int TYPE = 0170000;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** Null if nothing is there. */
  public static @Nullable Stat of(Path path) throws IOException {
    try {
      Map<String, Object> read =
          Files.readAttributes(path, "unix:mode,size,ino,lastModifiedTime,ctime", NOFOLLOW_LINKS);
      return new Stat(
          (Integer) requireNonNull(read.get("mode")),
          (Long) requireNonNull(read.get("size")),
          (Long) requireNonNull(read.get("ino")),
          ((FileTime) requireNonNull(read.get("lastModifiedTime"))).to(NANOSECONDS),
          ((FileTime) requireNonNull(read.get("ctime"))).to(NANOSECONDS));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  public static long now() {
    return nanos(Instant.now());
  }

  public static long nanos(Instant moment) {
    return FileTime.from(moment).to(NANOSECONDS);
  }

  /** Where a disk or a JDK does not know it, this is the time of the last write. */
  public static long birth(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
        .creationTime()
        .to(NANOSECONDS);
  }

  /**
   * Whether a disk's timestamp is certainly earlier than {@code moment}. A disk's clock moves in
   * ticks, and on some disks in steps of two seconds.
   */
  public static boolean isBefore(long timestamp, long moment) {
    boolean coarse = timestamp % SECONDS.toNanos(1) == 0;
    return timestamp + (coarse ? SECONDS.toNanos(2) : MILLISECONDS.toNanos(12)) < moment;
  }

  /** A number that any write changes. It uses what git's index has, so both can be compared. */
  public static long stamp(long changed, long modified, int inode, int size) {
    return mix(mix(mix(changed, modified), inode), size);
  }

  public long stamp() {
    return stamp(changed, modified, (int) inode, (int) size);
  }

  /** The version of the file or folder at {@code path}, if it is not read. */
  public Version unread(Path path) throws IOException {
    return isFolder()
        ? new Version(Version.Kind.UNREAD_FOLDER, 0, mix(inode, birth(path)))
        : new Version(Version.Kind.UNREAD_FILE, 0, mix(mix(inode, modified), size));
  }

  public int mode() {
    return typeAndMode & 07777;
  }

  public boolean isFile() {
    return (typeAndMode & TYPE) == 0100000;
  }

  public boolean isFolder() {
    return (typeAndMode & TYPE) == 0040000;
  }

  public boolean isLink() {
    return (typeAndMode & TYPE) == 0120000;
  }

  private static long mix(long hash, long value) {
    return Long.rotateLeft(hash * MIXER, 31) * MIXER + value;
  }
}
