package dev.midturn.tool.search;

import java.util.regex.Pattern;

/**
 * A search pattern in the forms that {@link LineFinder} needs.
 *
 * @param candidates finds the lines that might match
 * @param beyondAscii whether it names a character that another encoding would store differently
 */
record Query(StoppablePattern pattern, WordScanner candidates, boolean beyondAscii) {
  private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}|\\\\[pxuN]");

  static Query of(String regex) {
    return new Query(
        new StoppablePattern(regex, Pattern.UNICODE_CASE | Pattern.UNIX_LINES),
        new WordScanner(RequiredWords.of(regex)),
        BEYOND_ASCII.matcher(regex).find());
  }
}
