package dev.midturn.tool.search;

import java.util.regex.Pattern;

/**
 * A search pattern in the forms that {@link LineFinder} needs.
 *
 * @param candidates finds the lines that might match
 * @param beyondAscii whether it names a character that another encoding would store differently
 * @param context how many lines to show before and after each match
 */
record Query(StoppablePattern pattern, WordScanner candidates, boolean beyondAscii, int context) {
  private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}|\\\\[pxuN]");

  static Query of(String regex, int context) {
    return new Query(
        new StoppablePattern(regex, Pattern.UNICODE_CASE | Pattern.UNIX_LINES),
        new WordScanner(RequiredWords.of(regex)),
        BEYOND_ASCII.matcher(regex).find(),
        context);
  }
}
