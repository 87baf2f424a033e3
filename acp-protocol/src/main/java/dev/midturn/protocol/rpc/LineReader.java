package dev.midturn.protocol.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Splits a stream into UTF-8 lines, holding at most a stated number of bytes of each. */
public final class LineReader {
  /** One line, without its LF or CRLF. */
  public sealed interface Line {
    record Text(String text) implements Line {}

    /** Reported as soon as the limit is passed; the rest of the line is then skipped. */
    record TooLong() implements Line {}

    record NotUtf8() implements Line {}
  }

  private final InputStream in;
  private final int maxBytes;
  private final byte[] buffer = new byte[16 * 1024];
  private int position;
  private int limit;
  private boolean skipping;

  public LineReader(InputStream in, int maxBytes) {
    this.in = in;
    this.maxBytes = maxBytes;
  }

  /** The next line, or null at the end of the stream. A last line needs no newline. */
  public @Nullable Line next() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (position < limit || fill()) {
      int start = position;
      int end = start;
      while (end < limit && buffer[end] != '\n') {
        end++;
      }
      boolean complete = end < limit;
      position = complete ? end + 1 : end;
      if (skipping) {
        skipping = !complete;
      } else if (line.size() + (end - start) > maxBytes + 1L) { // One more for a CR.
        skipping = !complete;
        return new Line.TooLong();
      } else {
        line.write(buffer, start, end - start);
        if (complete) {
          return decode(line.toByteArray());
        }
      }
    }
    return line.size() == 0 ? null : decode(line.toByteArray());
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = Math.max(0, in.read(buffer));
    return limit > 0;
  }

  private Line decode(byte[] bytes) {
    int length =
        bytes.length > 0 && bytes[bytes.length - 1] == '\r' ? bytes.length - 1 : bytes.length;
    if (length > maxBytes) {
      return new Line.TooLong();
    }
    try {
      return new Line.Text(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString());
    } catch (CharacterCodingException e) {
      return new Line.NotUtf8();
    }
  }
}
