package dev.midturn.protocol.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Splits a stream into UTF-8 lines, holding at most a stated number of bytes of each. */
public final class LineReader {
  /** One line, without its LF or CRLF. */
  public sealed interface Line {
    record Text(String text) implements Line {}

    /** Reported as soon as the limit is passed; the rest of the line is then skipped. */
    record TooLong(String start) implements Line {}

    record NotUtf8() implements Line {}
  }

  private static final int KEPT_START = 1024;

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
    ByteArrayOutputStream line = new ByteArrayOutputStream(0);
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
        line.write(buffer, start, Math.min(end - start, KEPT_START));
        return tooLong(line.toByteArray(), 0);
      } else if (complete && line.size() == 0) {
        return decode(buffer, start, end - start);
      } else {
        line.write(buffer, start, end - start);
        if (complete) {
          break;
        }
      }
    }
    return line.size() == 0 ? null : decode(line.toByteArray(), 0, line.size());
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = Math.max(0, in.read(buffer));
    return limit > 0;
  }

  /** Keeps no more than it has read in any case, however the reads fall. */
  private Line tooLong(byte[] bytes, int start) {
    int kept = (int) Math.min(KEPT_START, maxBytes + 1L);
    return new Line.TooLong(new String(bytes, start, kept, UTF_8));
  }

  private Line decode(byte[] bytes, int start, int count) {
    int length = count > 0 && bytes[start + count - 1] == '\r' ? count - 1 : count;
    if (length > maxBytes) {
      return tooLong(bytes, start);
    }
    String text = new String(bytes, start, length, UTF_8);
    // What is not UTF-8 has been replaced by U+FFFD, and does not encode back to the same bytes.
    return text.indexOf('\ufffd') < 0
            || ByteBuffer.wrap(bytes, start, length).equals(UTF_8.encode(text))
        ? new Line.Text(text)
        : new Line.NotUtf8();
  }
}
