package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Excerpt;
import dev.midturn.tool.file.TextEncoding;
import dev.midturn.tool.file.TextStyle;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.NavigableMap;

/**
 * Puts the lines around a file's matches between them, as {@code path-line-text}. It reads the file
 * again, so that a search without context pays nothing.
 *
 * @param matches as they are to be shown, by line number
 */
record ContextLines(FileTree.Entry file, NavigableMap<Long, String> matches, int distance) {
  private static final int KEPT_BYTES = 4 * LineFinder.SHOWN_CHARS + 4;

  /** Returns whether there was room for all. */
  boolean addTo(Findings found, TimedScan scan) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    byte[] block = new byte[64 * 1024];
    long last = matches.lastKey() + distance;
    long line = 1;
    boolean wanted = isWanted(line);
    try (InputStream in = TextEncoding.openAsUtf8(file.path())) {
      for (int length = in.read(block); length >= 0 && line <= last; length = in.read(block)) {
        scan.check();
        for (int i = 0; i < length; i++) {
          if (block[i] != '\n') {
            if (wanted && text.size() < KEPT_BYTES) {
              text.write(block[i]);
            }
          } else if (wanted && !found.add(shown(line, text))) {
            return false;
          } else {
            text.reset();
            wanted = isWanted(++line);
          }
        }
      }
    }
    return text.size() == 0 || found.add(shown(line, text));
  }

  private boolean isWanted(long line) {
    Long next = matches.ceilingKey(line - distance);
    return next != null && next <= line + distance;
  }

  private String shown(long line, ByteArrayOutputStream bytes) {
    String match = matches.get(line);
    if (match != null) {
      return match;
    }
    String text = TextStyle.plain(bytes.toString(UTF_8)).replaceFirst("\r$", "").replace("\0", "␀");
    return file.name() + "-" + line + "-" + Excerpt.abbreviate(text, LineFinder.SHOWN_CHARS);
  }
}
