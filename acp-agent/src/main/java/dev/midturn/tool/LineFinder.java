package dev.midturn.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Matches a pattern against each line of file after file, holding one block at a time. */
final class LineFinder {
  private static final int BLOCK_BYTES = 256 * 1024;

  /** A line longer than a block is searched in pieces that overlap by this much. */
  private static final int OVERLAP_BYTES = 4096;

  private static final int SHOWN_CHARS = 300;

  private final Matcher matcher;
  private final String required;
  private final Scan scan;
  private final Findings found;
  private final byte[] block = new byte[BLOCK_BYTES];
  private long line;
  private long lastMatchedLine;

  LineFinder(Pattern pattern, Scan scan, Findings found) {
    this.matcher = pattern.matcher("");
    this.required = requiredText(pattern.pattern());
    this.scan = scan;
    this.found = found;
  }

  /** Returns false once no more matches are wanted. */
  boolean find(FileTree.Entry file) {
    if (!file.regular()) {
      return true;
    }
    line = 1;
    lastMatchedLine = 0;
    try (InputStream in = Files.newInputStream(file.path())) {
      int length = in.readNBytes(block, 0, BLOCK_BYTES);
      if (TextFiles.isBinary(block, length)) {
        return true;
      }
      while (length == BLOCK_BYTES) {
        scan.check();
        int end = length;
        while (end > 0 && block[end - 1] != '\n') {
          end--;
        }
        if (!findIn(file.name(), end == 0 ? length : end, false)) {
          return false;
        }
        int kept = end == 0 ? OVERLAP_BYTES : length - end;
        System.arraycopy(block, length - kept, block, 0, kept);
        length = kept + in.readNBytes(block, kept, BLOCK_BYTES - kept);
      }
      return findIn(file.name(), length, true);
    } catch (IOException e) {
      return true; // A file that is closed to us, or has just gone, has no matches to show.
    }
  }

  private boolean findIn(String name, int length, boolean last) {
    String text = new String(block, 0, length, UTF_8);
    int candidate = text.indexOf(required);
    if (candidate < 0 && last) {
      return true;
    }
    matcher.reset(scan.guard(text));
    int start = line == 1 && text.startsWith("\ufeff") ? 1 : 0;
    while (start < text.length()) {
      int newline = text.indexOf('\n', start);
      int end = newline < 0 ? text.length() : newline;
      if (candidate >= 0 && candidate <= end) {
        int textEnd = end > start && text.charAt(end - 1) == '\r' ? end - 1 : end;
        if (line != lastMatchedLine && matcher.region(start, textEnd).find()) {
          lastMatchedLine = line;
          if (!found.add(name + ":" + line + ":" + shown(text, start, textEnd))) {
            return false;
          }
        }
        candidate = text.indexOf(required, end + 1);
      }
      line += newline < 0 ? 0 : 1;
      start = end + 1;
    }
    return true;
  }

  /** The line, or if it is long, the part around the match. */
  private String shown(String text, int start, int end) {
    int from =
        end - start <= SHOWN_CHARS ? start : Math.max(start, matcher.start() - SHOWN_CHARS / 3);
    if (from > start && Character.isLowSurrogate(text.charAt(from))) {
      from--;
    }
    return (from > start ? "…" : "") + Limits.abbreviate(text.substring(from, end), SHOWN_CHARS);
  }

  /**
   * Text that every match holds, which is far quicker to look for: the plain characters that the
   * pattern begins with. Empty if it has alternatives.
   */
  private static String requiredText(String regex) {
    Matcher plain =
        Pattern.compile("(?:\\^|\\\\b|\\.\\*)?([\\w =:,;<>\"'/@#-]+)(?![?*{\\\\])").matcher(regex);
    return !regex.contains("|") && plain.lookingAt() ? plain.group(1) : "";
  }
}
