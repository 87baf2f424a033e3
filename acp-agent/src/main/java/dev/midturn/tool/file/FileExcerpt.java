package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import dev.midturn.tool.OutputLimit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * As many lines of a text as one result holds.
 *
 * @param text the lines with their numbers, and how to go on if there are more
 * @param wholeLines how many lines it has, not counting one that was cut
 * @param utf8 false if the bytes around it were found not to be UTF-8
 */
record FileExcerpt(String text, int wholeLines, boolean utf8) {
  /** Enough for more characters than a result holds. */
  private static final int WINDOW_BYTES = 4 * OutputLimit.CHARS;

  /** Room for a line's number and its tab. */
  private static final int NUMBER_CHARS = 20;

  /** Reads from line {@code first} on, holding little more of {@code in} than it returns. */
  static FileExcerpt read(InputStream in, long first, int limit, AbortSignal abort)
      throws IOException, ToolException {
    byte[] window = from(in, first, abort);
    String text = TextStyle.plain(new String(window, UTF_8));
    boolean utf8 = TextEncoding.isUtf8(window, 0, window.length, window.length < WINDOW_BYTES);
    if (text.isEmpty()) {
      return new FileExcerpt("[The file is empty.]", 1, utf8);
    }
    StringBuilder shown = new StringBuilder();
    int end = 0;
    int lines = 0;
    while (lines < limit && end < text.length()) {
      int newline = text.indexOf('\n', end);
      int next = newline < 0 ? text.length() : newline + 1;
      if (shown.length() + NUMBER_CHARS + next - end > OutputLimit.CHARS) {
        break;
      }
      shown.append(first + lines).append('\t').append(text.substring(end, next));
      end = next;
      lines++;
    }
    if (lines == 0) {
      shown.append(
          "%s\t%s\n[Line %s is too long and was cut. Any next line is at offset %s.]"
              .formatted(first, Excerpt.start(text, OutputLimit.CHARS), first, first + 1));
    } else if (end < text.length()) {
      shown.append(
          "[Lines %s-%s. Go on with offset %s.]"
              .formatted(first, first + lines - 1, first + lines));
    }
    return new FileExcerpt(shown.toString(), lines, utf8);
  }

  private static byte[] from(InputStream in, long first, AbortSignal abort)
      throws IOException, ToolException {
    byte[] block = new byte[64 * 1024];
    int position = 0;
    int length = 0;
    long line = 1;
    while (line < first && length >= 0) {
      abort.check();
      length = in.read(block);
      for (position = 0; position < length && line < first; position++) {
        if (block[position] == '\n') {
          line++;
        }
      }
    }
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    rest.write(block, position, Math.max(0, length - position));
    rest.write(in.readNBytes(WINDOW_BYTES));
    if (rest.size() == 0 && first > 1) {
      throw new ToolException("The file ends before line " + first + ".");
    }
    return rest.toByteArray();
  }
}
