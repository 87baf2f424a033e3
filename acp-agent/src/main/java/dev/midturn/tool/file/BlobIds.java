package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.midturn.git.ObjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The names that git gives to the content of files. */
public final class BlobIds {
  private static final int MAX_BYTES = 1 << 20;

  private BlobIds() {}

  public static String of(byte[] content, boolean sha256) {
    return HexFormat.of().formatHex(digest(content.length, sha256).digest(content));
  }

  /** A digest that gives the id once it has been fed the {@code size} bytes of the content. */
  public static MessageDigest digest(long size, boolean sha256) {
    MessageDigest digest = ObjectFiles.newDigest(sha256);
    digest.update(("blob " + size + "\0").getBytes(ISO_8859_1));
    return digest;
  }

  /** The blobs that git could have checked out as {@code content}, since it may add CRs. */
  public static List<String> ofCheckout(byte[] content, boolean sha256) {
    byte[] withLf = new String(content, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1);
    return Stream.of(content, withLf).map(it -> of(it, sha256)).distinct().toList();
  }

  /** Empty unless {@code file} is a plain file of at most 1 MiB that can be read. */
  static Optional<byte[]> content(Path file) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES
          ? Optional.of(Files.readAllBytes(file))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
