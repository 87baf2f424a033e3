package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/** A text file is UTF-8, unless its byte order mark says UTF-16. Nothing else is guessed. */
public final class TextEncoding {
  static final int SNIFFED_BYTES = 8192;
  private static final int MAX_UTF16_BYTES = 32 << 20;

  private TextEncoding() {}

  /** These charsets keep the mark as a character, so a file is written back as it was read. */
  public static Charset of(byte[] start, int length) {
    int mark = length < 2 ? 0 : (start[0] & 0xff) << 8 | (start[1] & 0xff);
    return switch (mark) {
      case 0xfffe -> UTF_16LE;
      case 0xfeff -> UTF_16BE;
      default -> UTF_8;
    };
  }

  /** The bytes of {@code file}, or what they would be in UTF-8 if it is UTF-16. */
  public static InputStream openAsUtf8(Path file) throws IOException {
    PushbackInputStream in =
        new PushbackInputStream(Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS), 2);
    try {
      byte[] mark = in.readNBytes(2);
      in.unread(mark);
      Charset charset = of(mark, mark.length);
      if (charset.equals(UTF_8)) {
        return in;
      } else if (Files.size(file) > MAX_UTF16_BYTES) {
        throw new IOException("it is UTF-16 and over 32 MiB");
      }
      byte[] converted = new String(in.readAllBytes(), charset).getBytes(UTF_8);
      in.close();
      return new ByteArrayInputStream(converted);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The first {@code maxBytes} of a file of settings; empty if it cannot be read. */
  public static Optional<String> start(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(new String(in.readNBytes(maxBytes), UTF_8));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Git's test: a NUL near the start. */
  public static boolean isBinary(byte[] start, int length) {
    int end = Math.min(length, SNIFFED_BYTES);
    for (int i = 0; i < end; i++) {
      if (start[i] == 0) {
        return true;
      }
    }
    return false;
  }

  /** A character that is cut off at {@code end} counts only if the file ends there too. */
  public static boolean isUtf8(byte[] bytes, int start, int end, boolean endsFile) {
    return !UTF_8
        .newDecoder()
        .decode(
            ByteBuffer.wrap(bytes, start, end - start), CharBuffer.allocate(end - start), endsFile)
        .isError();
  }
}
