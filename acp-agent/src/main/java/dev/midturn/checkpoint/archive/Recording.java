package dev.midturn.checkpoint.archive;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.port.Checkpoints.Cause;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What changed between two moments, which are in nanoseconds since the epoch. */
public record Recording(Cause cause, long began, long ended, List<Change> changes) {
  static Recording read(Path file) throws IOException {
    try (DataInputStream in = Binary.unpack(Files.readAllBytes(file))) {
      return new Recording(
          Cause.valueOf(in.readUTF()), in.readLong(), in.readLong(), Binary.readChanges(in));
    }
  }

  void save(Path file) throws IOException {
    Binary.save(
        file,
        out -> {
          out.writeUTF(cause.name());
          out.writeLong(began);
          out.writeLong(ended);
          Binary.writeChanges(out, changes);
        });
  }
}
