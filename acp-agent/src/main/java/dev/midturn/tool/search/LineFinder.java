package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Excerpt;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.file.TextEncoding;
import dev.midturn.tool.file.TextStyle;
import dev.midturn.tool.search.Omissions.Reason;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;

/** Matches a pattern against the lines of file after file, holding one block at a time. */
final class LineFinder {
  private static final int BLOCK_BYTES = 256 * 1024;

  /** A line longer than a block is searched in pieces that overlap by this much. */
  private static final int OVERLAP_BYTES = 4096;

  static final int SHOWN_CHARS = 300;
  private static final char REPLACEMENT = '\ufffd';

  private final Query query;
  private final Matcher matcher;
  private final WordScanner candidates;
  private final TimedScan scan;
  private final Findings found;
  private final Omissions omissions;
  private final byte[] block = new byte[BLOCK_BYTES];

  private final NavigableMap<Long, String> awaitingContext = new TreeMap<>();
  private long line;
  private long lastMatchedLine;
  private boolean misread;

  LineFinder(Query query, TimedScan scan, Findings found, Omissions omissions) {
    this.query = query;
    this.matcher = query.pattern().matcher();
    this.candidates = query.candidates();
    this.scan = scan;
    this.found = found;
    this.omissions = omissions;
  }

  /**
   * Returns false once no more matches are wanted.
   *
   * @param consented whether the user lets the model see this file even if it is a private key
   */
  boolean find(FileTree.Entry file, boolean consented) {
    boolean goesOn = findMatches(file, consented);
    if (awaitingContext.isEmpty()) {
      return goesOn;
    }
    try {
      return new ContextLines(file, awaitingContext, query.context()).addTo(found, scan);
    } catch (IOException e) {
      omissions.add(Reason.UNREADABLE, file.name());
      return true;
    } finally {
      awaitingContext.clear();
    }
  }

  private boolean findMatches(FileTree.Entry file, boolean consented) {
    scan.check();
    line = 1;
    lastMatchedLine = 0;
    misread = false;
    try (InputStream in = open(file.path())) {
      int length = readFirstBlock(in, file.kind().size());
      if (TextEncoding.of(block, length).equals(UTF_8)) {
        return find(file, consented, in, length);
      }
      try (InputStream converted = TextEncoding.openAsUtf8(file.path())) {
        return find(file, consented, converted, converted.readNBytes(block, 0, BLOCK_BYTES));
      }
    } catch (IOException e) {
      omissions.add(Reason.UNREADABLE, file.name());
      return true;
    } finally {
      if (misread) {
        omissions.add(Reason.NOT_UTF8, file.name());
      }
    }
  }

  private boolean find(FileTree.Entry file, boolean consented, InputStream in, int firstLength)
      throws IOException {
    int length = firstLength;
    // This comes before matching, or a skipped file would reveal that it holds the pattern.
    if (!consented && SecretFiles.startsWithPrivateKey(block, length)) {
      omissions.add(Reason.SECRET, file.name());
      return true;
    } else if (length < BLOCK_BYTES
        && !query.beyondAscii()
        && candidates.next(block, 0, length) == length) {
      // Most files are small and hold none of the words, and that is the quicker test.
      if (length > 1 && (block[0] == 0 || block[1] == 0)) {
        omissions.add(Reason.BINARY, file.name()); // Perhaps UTF-16 without its mark.
      }
      return true;
    } else if (TextEncoding.isBinary(block, length) && !file.named()) {
      omissions.add(Reason.BINARY, file.name());
      return true;
    }
    while (length == BLOCK_BYTES) {
      scan.check();
      int wholeLines = lineStart(length);
      if (!findIn(file.name(), wholeLines == 0 ? length : wholeLines, false)) {
        return false;
      }
      int kept = wholeLines == 0 ? OVERLAP_BYTES : length - wholeLines;
      while (wholeLines == 0 && kept > 0 && (block[length - kept] & 0xc0) == 0x80) {
        kept--; // The next piece starts with a whole character.
      }
      System.arraycopy(block, length - kept, block, 0, kept);
      length = kept + in.readNBytes(block, kept, BLOCK_BYTES - kept);
    }
    return findIn(file.name(), length, true);
  }

  /** A read that stops at the size that the file had spares a second one to find its end. */
  private int readFirstBlock(InputStream in, long size) throws IOException {
    int length = Math.max(0, in.read(block, 0, (int) Math.min(size + 1, BLOCK_BYTES)));
    return length == size ? length : length + in.readNBytes(block, length, BLOCK_BYTES - length);
  }

  /** A FileInputStream opens more quickly, but cannot name a file whose name is not UTF-8. */
  private static InputStream open(Path path) throws IOException {
    String name = path.toString();
    return name.indexOf(REPLACEMENT) < 0 ? new FileInputStream(name) : Files.newInputStream(path);
  }

  private boolean findIn(String name, int length, boolean lastBlock) {
    misread |= query.beyondAscii() && !TextEncoding.isUtf8(block, 0, length, lastBlock);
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
        misread |=
            text.indexOf(REPLACEMENT) >= 0
                && !TextEncoding.isUtf8(block, start, end, lastBlock || end < length);
        if (!report(name + ":" + line + ":" + shown(text))) {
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

  /** Returns whether there is room for more. */
  private boolean report(String match) {
    if (query.context() == 0) {
      return found.add(match);
    }
    awaitingContext.put(line, match);
    return awaitingContext.size() <= found.maxLines();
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
    int from =
        text.length() <= SHOWN_CHARS
            ? 0
            : Excerpt.boundary(text, Math.max(0, matcher.start() - SHOWN_CHARS / 3));
    return (from > 0 ? "…" : "")
        + Excerpt.abbreviate(text.substring(from), SHOWN_CHARS).replace("\0", "␀");
  }
}
