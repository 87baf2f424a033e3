package dev.midturn.checkpoint.tree;

import java.nio.file.Path;
import java.util.Map;

/**
 * A file or a folder in a snapshot. Snapshots share the nodes that have not changed, so comparing
 * two of them costs as much as their difference. Only the scan that makes a node changes it.
 */
public final class Node {
  /** What a folder holds under a name that it does not have. */
  public static final Node ABSENT = new Node(Version.ABSENT, Map.of(), 0, 0, 0);

  private final Map<Path, Node> children;
  private final long stamp;
  private final long inode;
  private Version version;
  private long copiedBytes;

  /**
   * Makes a node.
   *
   * @param children by name. Those of a snapshot's top node are its roots, by absolute path.
   * @param stamp its {@link Stat#stamp}, or 0 if the next scan must read it again
   * @param inode 0 if it is not known
   * @param copiedBytes the size of the archive's own copy; 0 if git holds the content
   */
  public Node(Version version, Map<Path, Node> children, long stamp, long inode, long copiedBytes) {
    this.version = version;
    this.children = children;
    this.stamp = stamp;
    this.inode = inode;
    this.copiedBytes = copiedBytes;
  }

  public Version version() {
    return version;
  }

  public Map<Path, Node> children() {
    return children;
  }

  public Node child(Path name) {
    return children.getOrDefault(name, ABSENT);
  }

  public long stamp() {
    return stamp;
  }

  public long inode() {
    return inode;
  }

  public long copiedBytes() {
    return copiedBytes;
  }

  /** A scan lists all files first, and then decides how to keep the content of each. */
  public void settle(Version kept, long bytes) {
    version = kept;
    copiedBytes = bytes;
  }
}
