package dev.midturn.model.format;

import dev.midturn.protocol.json.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Measures the arguments of a call while they are still incomplete JSON. */
final class CallMeter {
  private static final int REPORT_CHARS = 500;
  private static final int HEAD_CHARS = 1_000;
  private static final Pattern PATH =
      Pattern.compile("\"path\"\\s*:\\s*(\"(?:[^\"\\\\]++|\\\\.)*+\")");

  private final StringBuilder head = new StringBuilder();
  private int pieces;
  private int unreported;
  private int lines = 1;
  private boolean escaped;

  /**
   * Takes the next piece, and returns whether there is progress to report. A call that comes whole
   * has none.
   */
  boolean add(String piece) {
    head.append(piece, 0, Math.min(piece.length(), HEAD_CHARS - head.length()));
    for (int i = 0; i < piece.length(); i++) {
      char c = piece.charAt(i);
      lines += escaped && c == 'n' ? 1 : 0;
      escaped = !escaped && c == '\\';
    }
    pieces += piece.isEmpty() ? 0 : 1;
    unreported += piece.length();
    boolean due = unreported >= REPORT_CHARS && pieces > 1;
    unreported = due ? 0 : unreported;
    return due;
  }

  int lines() {
    return lines;
  }

  @Nullable String path() {
    Matcher path = PATH.matcher(head);
    return path.find() ? Json.tryRead(path.group(1), String.class).orElse(null) : null;
  }
}
