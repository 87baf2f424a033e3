package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Stands in for a file's text as a model sees it, so that the text need not be kept. */
record Fingerprint(int length, int hash, long checksum) {
  private static final Fingerprint NO_FILE = new Fingerprint(-1, 0, 0);

  static Fingerprint of(@Nullable String text) {
    if (text == null) {
      return NO_FILE;
    }
    String plain = TextStyle.plain(text);
    CRC32C checksum = new CRC32C();
    checksum.update(plain.getBytes(UTF_8));
    return new Fingerprint(plain.length(), plain.hashCode(), checksum.getValue());
  }
}
