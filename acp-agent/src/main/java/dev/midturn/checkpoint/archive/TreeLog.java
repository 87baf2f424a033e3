package dev.midturn.checkpoint.archive;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The snapshots of a workspace, each appended to a file as its difference from the one before. The
 * latest spares the next scan the reading of unchanged files, in any process. An earlier one is
 * needed only to end a recording whose process was killed.
 */
public final class TreeLog {
  /** A log that has grown this long is followed by a new one, so that reading it stays quick. */
  private static final long MAX_GROWTH = 1 << 20;

  /** Names the snapshot that ends at {@code offset}. */
  public record Position(String log, long offset) {
    static final Position NONE = new Position("", 0);
  }

  private record Snapshot(Position position, Node top) {
    static final Snapshot EMPTY = new Snapshot(Position.NONE, Node.ABSENT);
  }

  private final Path folder;
  private Snapshot latest = Snapshot.EMPTY;
  private long maxLength;

  TreeLog(Path folder) {
    this.folder = folder;
  }

  /** The latest snapshot that any process has taken. */
  public Node latest() throws IOException {
    String log =
        Folders.list(folder).stream().map(Folders::name).max(Comparator.naturalOrder()).orElse("");
    if (log.isEmpty()) {
      latest = Snapshot.EMPTY;
    } else {
      Snapshot known = log.equals(latest.position().log()) ? latest : start(log);
      latest = readOn(known, Long.MAX_VALUE, node -> {});
    }
    return latest.top();
  }

  public Node at(Position position) throws IOException {
    Snapshot read = readOn(start(position.log()), position.offset(), node -> {});
    if (!read.position().equals(position)) {
      throw new IOException("a snapshot is damaged");
    }
    return read.top();
  }

  /** Stores the snapshot that follows {@link #latest}. */
  public Position append(Node top) throws IOException {
    if (top == latest.top()) {
      return latest.position();
    }
    boolean anew = latest.position().offset() == 0 || latest.position().offset() > maxLength;
    Snapshot base = anew ? start(nextName()) : latest;
    byte[] difference = Binary.pack(out -> write(out, base.top(), top));
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + difference.length);
    frame.putInt(difference.length).put(difference).flip();
    Position end = base.position();
    try (FileChannel log =
        FileChannel.open(OwnerOnly.createFolder(folder).resolve(end.log()), CREATE, WRITE)) {
      log.truncate(end.offset()).position(end.offset()); // A kill may have left half a frame.
      while (frame.hasRemaining()) {
        log.write(frame);
      }
    }
    advance(end.offset(), frame.limit());
    latest = new Snapshot(new Position(end.log(), end.offset() + frame.limit()), top);
    return latest.position();
  }

  /** Hands {@code reader} every node of every snapshot in {@code log}. */
  void forEachNode(String log, Consumer<Node> reader) throws IOException {
    var unused = readOn(start(log), Long.MAX_VALUE, reader);
  }

  /** Names sort by age, also if the clock has been set back. */
  private String nextName() {
    String last = latest.position().log();
    return Long.toString(Math.max(Stat.now(), last.isEmpty() ? 0 : Long.parseLong(last) + 1));
  }

  private void advance(long offset, int frameLength) {
    if (offset == 0) {
      maxLength = 2L * frameLength + MAX_GROWTH;
    }
  }

  private static Snapshot start(String log) {
    return new Snapshot(new Position(log, 0), Node.ABSENT);
  }

  /**
   * Reads whole frames up to {@code limit}. It stops at one that a kill or a power cut has torn.
   */
  private Snapshot readOn(Snapshot from, long limit, Consumer<Node> reader) throws IOException {
    String log = from.position().log();
    long offset = from.position().offset();
    long end = Math.min(limit, Files.size(folder.resolve(log)));
    Node top = from.top();
    try (DataInputStream frames = new DataInputStream(Files.newInputStream(folder.resolve(log)))) {
      frames.skipNBytes(offset);
      while (offset < end) {
        int length = frames.readInt();
        try (DataInputStream in = Binary.unpack(frames.readNBytes(Math.max(0, length)))) {
          Node next = read(in, top, reader);
          in.readAllBytes(); // The checksum is at the end.
          top = next;
        }
        advance(offset, Integer.BYTES + length);
        offset += Integer.BYTES + length;
      }
    } catch (IOException torn) {
      // The next frame is written in its place.
    }
    return new Snapshot(new Position(log, offset), top);
  }

  /** What git holds is written without its stamp, since git's index has that. */
  private static void write(DataOutputStream out, Node old, Node node) throws IOException {
    Binary.writeVersion(out, node.version());
    out.writeBoolean(node.copiedBytes() > 0);
    if (node.copiedBytes() > 0) {
      out.writeLong(node.stamp());
      out.writeLong(node.copiedBytes());
    }
    if (!node.version().isFolder()) {
      return;
    }
    for (Map.Entry<Path, Node> child : node.children().entrySet()) {
      writeChild(out, child.getKey(), old.child(child.getKey()), child.getValue());
    }
    for (Path name : old.children().keySet()) {
      if (!node.children().containsKey(name)) {
        writeChild(out, name, old.child(name), Node.ABSENT);
      }
    }
    out.writeBoolean(false);
  }

  private static void writeChild(DataOutputStream out, Path name, Node old, Node node)
      throws IOException {
    boolean stored =
        node == old
            || (node.version().equals(old.version())
                && !node.version().isFolder()
                && node.copiedBytes() == 0);
    if (!stored) {
      out.writeBoolean(true);
      Binary.writePath(out, name);
      write(out, old, node);
    }
  }

  private static Node read(DataInputStream in, Node old, Consumer<Node> reader) throws IOException {
    Version version = Binary.readVersion(in);
    boolean copied = in.readBoolean();
    long stamp = copied ? in.readLong() : 0;
    long copiedBytes = copied ? in.readLong() : 0;
    Map<Path, Node> children = version.isFolder() ? new HashMap<>(old.children()) : Map.of();
    while (version.isFolder() && in.readBoolean()) {
      Path name = Binary.readPath(in);
      Node child = read(in, old.child(name), reader);
      children.compute(name, (any, earlier) -> child.version().isAbsent() ? null : child);
    }
    Node node = new Node(version, children, stamp, 0, copiedBytes);
    reader.accept(node);
    return node;
  }
}
