package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Excerpt;
import dev.midturn.tool.file.TextFiles;
import dev.midturn.tool.file.TextStyle;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Matches a pattern against the lines of file after file, holding one block at a time. */
final class LineFinder {
  private static final int BLOCK_BYTES = 256 * 1024;

  /** A line longer than a block is searched in pieces that overlap by this much. */
  private static final int OVERLAP_BYTES = 4096;

  private static final int SHOWN_CHARS = 300;

  private final Matcher matcher;
  private final WordScanner candidates;
  private final TimedScan scan;
  private final Findings found;
  private final byte[] block = new byte[BLOCK_BYTES];
  private long line;
  private long lastMatchedLine;

  LineFinder(Pattern pattern, WordScanner candidates, TimedScan scan, Findings found) {
    this.matcher = pattern.matcher("");
    this.candidates = candidates;
    this.scan = scan;
    this.found = found;
  }

  /** Returns false once no more matches are wanted. */
  boolean find(FileTree.Entry file) {
    scan.check();
    if (!file.regular()) {
      return true;
    }
    line = 1;
    lastMatchedLine = 0;
    try (InputStream in = new FileInputStream(file.path().toString())) {
      int length = in.readNBytes(block, 0, BLOCK_BYTES);
      // Most files are small and hold none of the words, and that is the quicker test.
      boolean hopeless = length < BLOCK_BYTES && candidates.next(block, 0, length) == length;
      if (hopeless || TextFiles.isBinary(block, length)) {
        return true;
      }
      while (length == BLOCK_BYTES) {
        scan.check();
        int wholeLines = lineStart(length);
        if (!findIn(file.name(), wholeLines == 0 ? length : wholeLines, false)) {
          return false;
        }
        int kept = wholeLines == 0 ? OVERLAP_BYTES : length - wholeLines;
        System.arraycopy(block, length - kept, block, 0, kept);
        length = kept + in.readNBytes(block, kept, BLOCK_BYTES - kept);
      }
      return findIn(file.name(), length, true);
    } catch (IOException e) {
      return true; // A file that is closed to us, or has just gone, has no matches to show.
    }
  }

  private boolean findIn(String name, int length, boolean lastBlock) {
    int counted = 0;
    for (int at = candidates.next(block, 0, length); at < length; ) {
      int start = lineStart(at);
      int end = at;
      while (end < length && block[end] != '\n') {
        end++;
      }
      countLines(counted, start);
      counted = end;
      String text = text(start, end);
      if (line != lastMatchedLine && matcher.reset(scan.guard(text)).find()) {
        lastMatchedLine = line;
        if (!found.add(name + ":" + line + ":" + shown(text))) {
          return false;
        }
      }
      at = candidates.next(block, end + 1, length);
    }
    if (!lastBlock) {
      countLines(counted, length);
    }
    return true;
  }

  private int lineStart(int at) {
    int start = at;
    while (start > 0 && block[start - 1] != '\n') {
      start--;
    }
    return start;
  }

  private void countLines(int from, int to) {
    byte[] bytes = block;
    for (int i = from; i < to; i++) {
      if (bytes[i] == '\n') {
        line++;
      }
    }
  }

  private String text(int start, int end) {
    int length = end > start && block[end - 1] == '\r' ? end - start - 1 : end - start;
    String text = new String(block, start, length, UTF_8);
    return line == 1 ? TextStyle.plain(text) : text;
  }

  /** The line, or if it is long, the part around the match. */
  private String shown(String text) {
    int from = text.length() <= SHOWN_CHARS ? 0 : Math.max(0, matcher.start() - SHOWN_CHARS / 3);
    if (from > 0 && Character.isLowSurrogate(text.charAt(from))) {
      from--;
    }
    return (from > 0 ? "…" : "") + Excerpt.abbreviate(text.substring(from), SHOWN_CHARS);
  }
}
