package dev.midturn.front.terminal.transcript;

import dev.midturn.port.Excerpt;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks the lines that say why a command failed. Many build tools end with advice, and not with the
 * error.
 */
final class ErrorLines {
  private static final int KEPT_LINES = 4;
  private static final int MAX_LINE_CHARS = 240;

  private static final Pattern ERROR =
      Pattern.compile(
          "(?i)(?<![\\w./-])(\\w*(error|exception)|fail(ed|ure)?|fatal|panic(ked)?)(?![\\w/-]|\\.\\w)");

  /**
   * A place in a file, as in {@code App.java:12}, {@code App.java:[12,5]} or {@code app.ts(12,5)}.
   */
  private static final Pattern PLACE = Pattern.compile("\\w\\.[a-zA-Z]{1,5}(:\\[?|\\()\\d");

  private ErrorLines() {}

  /**
   * A few lines from the first error that names a place, or else from the first error, and the last
   * line. It is all of {@code output} if that is short or names no error.
   */
  static List<String> of(List<String> output) {
    List<Integer> errors =
        IntStream.range(0, output.size())
            .filter(i -> ERROR.matcher(start(output.get(i))).find())
            .boxed()
            .toList();
    int first =
        errors.stream()
            .filter(i -> PLACE.matcher(start(output.get(i))).find())
            .findFirst()
            .orElse(errors.isEmpty() ? output.size() : errors.get(0));
    if (first + KEPT_LINES >= output.size() - 1) {
      return output;
    }
    return Stream.concat(
            output.subList(first, first + KEPT_LINES).stream(),
            Stream.of(output.get(output.size() - 1)))
        .map(ErrorLines::start)
        .toList();
  }

  private static String start(String line) {
    return Excerpt.abbreviate(line, MAX_LINE_CHARS);
  }
}
