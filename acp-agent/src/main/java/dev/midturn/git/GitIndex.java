package dev.midturn.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Reads git's index, by the format in gitformat-index(5). */
public final class GitIndex {
  public static final int SHA1_BYTES = 20;
  public static final int SHA256_BYTES = 32;

  private static final int SIGNATURE = 0x44495243;
  private static final int STAT_BYTES = 40;
  private static final int EXTENDED_FLAG = 0x4000;
  private static final int MAX_NAME_BYTES = 4096;
  private static final int MAX_BYTES = 256 << 20;

  /**
   * A tracked file, with what git saw when it last read it. Times are in nanoseconds, and {@code
   * inode} and {@code size} are the low 32 bits.
   *
   * @param blob the id of its content, in hexadecimal
   */
  public record Entry(
      String path, String blob, int mode, long changed, long modified, int inode, int size) {}

  private GitIndex() {}

  /** Hands {@code reader} each entry. An index that is missing has none. */
  public static void read(Path index, int hashBytes, Consumer<Entry> reader) throws IOException {
    if (!Files.isRegularFile(index)) {
      return;
    } else if (Files.size(index) > MAX_BYTES) {
      throw new IOException("an index of over 256 MiB");
    }
    try {
      read(Files.readAllBytes(index), hashBytes, reader);
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new IOException("a damaged index", e);
    }
  }

  private static void read(byte[] bytes, int hashBytes, Consumer<Entry> reader) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int version = in.getInt() == SIGNATURE ? in.getInt() : 0;
    if (version < 2 || version > 4) {
      throw new IOException("not an index of a known version");
    }
    byte[] name = new byte[MAX_NAME_BYTES];
    int length = 0;
    for (int left = in.getInt(); left > 0; left--) {
      int start = in.position();
      int flags = start + STAT_BYTES + hashBytes;
      in.position(flags + ((in.getShort(flags) & EXTENDED_FLAG) == 0 ? 2 : 4));
      // Version 4 gives how much of the previous name to drop, and pads nothing.
      length = readName(in, name, version == 4 ? length - readOffset(in) : 0);
      if (version < 4) {
        in.position(in.position() + Math.floorMod(start - in.position(), 8));
      }
      reader.accept(
          new Entry(
              new String(name, 0, length, UTF_8),
              HexFormat.of().formatHex(bytes, start + STAT_BYTES, flags),
              in.getInt(start + 24),
              time(in, start),
              time(in, start + 8),
              in.getInt(start + 20),
              in.getInt(start + 36)));
    }
  }

  private static long time(ByteBuffer in, int at) {
    return SECONDS.toNanos(Integer.toUnsignedLong(in.getInt(at))) + in.getInt(at + 4);
  }

  private static int readOffset(ByteBuffer in) {
    int next = in.get();
    int offset = next & 0x7f;
    while (next < 0) {
      next = in.get();
      offset = ((offset + 1) << 7) | (next & 0x7f);
    }
    return offset;
  }

  /** Reads up to a NUL into {@code name} from {@code start} on, and returns the new length. */
  private static int readName(ByteBuffer in, byte[] name, int start) {

    int end = in.position();
    while (in.get(end) != 0) {
      end++;
    }
    int count = end - in.position();
    in.get(name, start, count).get();
    return start + count;
  }
}
