package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A file on disk and in the editor, either of which may lack it.
 *
 * @param exact false if {@code disk} has U+FFFD in place of bytes that {@code charset} does not
 *     allow
 */
record FileSnapshot(
    @Nullable String disk,
    Charset charset,
    boolean exact,
    @Nullable String buffer,
    BufferHistory.Newer newer) {

  /** The file's latest text, or null if there is no such file. */
  @Nullable String text() {
    return isFromEditor() ? buffer : disk;
  }

  boolean isFromEditor() {
    return buffer != null && newer != BufferHistory.Newer.DISK;
  }

  /** Whether the disk may hold changes that {@link #text} lacks. */
  boolean isDiverged() {
    return newer == BufferHistory.Newer.BOTH || newer == BufferHistory.Newer.UNKNOWN;
  }

  String charsetName() {
    return charset.equals(UTF_8) ? "UTF-8" : "UTF-16";
  }

  /** The bytes for {@code changed}, with the line ends and the BOM that an editor hid from us. */
  byte[] encode(String changed) {
    return disk == null || disk.equals(text())
        ? changed.getBytes(charset)
        : TextStyle.restyle(disk, TextStyle.plain(changed)).getBytes(charset);
  }
}
