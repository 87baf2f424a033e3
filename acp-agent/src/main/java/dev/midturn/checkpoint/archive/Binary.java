package dev.midturn.checkpoint.archive;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.Draft;
import dev.midturn.io.OwnerOnly;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.function.IOConsumer;

/** The format of an archive's files: deflated records, whose checksum shows any damage. */
final class Binary {
  private static final Version.Kind[] KINDS = Version.Kind.values();
  private static final int BUFFER_BYTES = 8 << 10;

  /** Marks a path that is not valid text, and is therefore written as a URI. */
  private static final String ESCAPE = "\0";

  private Binary() {}

  static byte[] pack(IOConsumer<DataOutputStream> writer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    deflate(bytes, writer);
    return bytes.toByteArray();
  }

  /** Closes {@code target}. */
  static void deflate(OutputStream target, IOConsumer<DataOutputStream> writer) throws IOException {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new DeflaterOutputStream(target, deflater, BUFFER_BYTES)))) {
      writer.accept(out);
    } finally {
      deflater.end();
    }
  }

  static DataInputStream unpack(byte[] bytes) {
    return new DataInputStream(
        new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes))));
  }

  /** Writes {@code file} whole or not at all. Its draft has a name that starts with a dot. */
  static void save(Path file, IOConsumer<DataOutputStream> writer) throws IOException {
    try (Draft draft =
        new Draft(
            OwnerOnly.createFolder(requireNonNull(file.getParent()))
                .resolve("." + file.getFileName()))) {
      Files.write(draft.path(), pack(writer));
      draft.moveTo(file);
    }
  }

  /** Writes an absolute path or a single name, with its exact bytes. */
  static void writePath(DataOutputStream out, Path path) throws IOException {
    String text = path.toString();
    if (text.indexOf('\uFFFD') < 0) {
      out.writeUTF(text);
    } else {
      out.writeUTF(ESCAPE + Path.of("/").resolve(path).toUri());
      out.writeBoolean(path.isAbsolute());
    }
  }

  static Path readPath(DataInputStream in) throws IOException {
    String text = in.readUTF();
    if (!text.startsWith(ESCAPE)) {
      return Path.of(text);
    }
    Path path = Path.of(URI.create(text.substring(ESCAPE.length())));
    return in.readBoolean() ? path : requireNonNull(path.getFileName());
  }

  static void writeVersion(DataOutputStream out, Version version) throws IOException {
    out.writeByte(version.kind().code());
    out.writeShort(version.mode());
    out.writeLong(version.id());
  }

  static Version readVersion(DataInputStream in) throws IOException {
    int code = in.readByte();
    for (Version.Kind kind : KINDS) {
      if (kind.code() == code) {
        return new Version(kind, in.readShort(), in.readLong());
      }
    }
    throw new IOException("a snapshot is damaged");
  }

  static void writeChanges(DataOutputStream out, List<Change> changes) throws IOException {
    out.writeInt(changes.size());
    for (Change change : changes) {
      writePath(out, change.path());
      writeVersion(out, change.before());
      writeVersion(out, change.after());
      out.writeBoolean(change.own());
    }
  }

  static List<Change> readChanges(DataInputStream in) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      changes.add(new Change(readPath(in), readVersion(in), readVersion(in), in.readBoolean()));
    }
    return changes;
  }
}
