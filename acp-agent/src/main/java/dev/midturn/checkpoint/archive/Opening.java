package dev.midturn.checkpoint.archive;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.port.Checkpoints.Cause;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A recording that has not ended: all that another process needs to end it.
 *
 * @param roots the folders that it watches; none for an edit
 * @param snapshot those folders as it began
 * @param files the paths of an edit, each with the version that it began with
 */
public record Opening(
    String id,
    Cause cause,
    long began,
    List<Path> roots,
    TreeLog.Position snapshot,
    List<Change> files) {
  public static Opening ofEdit(String id, long began, List<Change> files) {
    return new Opening(id, Cause.EDIT, began, List.of(), TreeLog.Position.NONE, files);
  }

  /** Whether whatever it records may have changed {@code path}. */
  public boolean reaches(Path path) {
    return roots.stream().anyMatch(path::startsWith)
        || files.stream().anyMatch(file -> file.path().equals(path));
  }

  static Opening read(Path file) throws IOException {
    try (DataInputStream in = Binary.unpack(Files.readAllBytes(file))) {
      List<Path> roots = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        roots.add(Binary.readPath(in));
      }
      return new Opening(
          in.readUTF(),
          Cause.valueOf(in.readUTF()),
          in.readLong(),
          roots,
          new TreeLog.Position(in.readUTF(), in.readLong()),
          Binary.readChanges(in));
    }
  }

  void save(Path file) throws IOException {
    Binary.save(
        file,
        out -> {
          out.writeInt(roots.size());
          for (Path root : roots) {
            Binary.writePath(out, root);
          }
          out.writeUTF(id);
          out.writeUTF(cause.name());
          out.writeLong(began);
          out.writeUTF(snapshot.log());
          out.writeLong(snapshot.offset());
          Binary.writeChanges(out, files);
        });
  }
}
