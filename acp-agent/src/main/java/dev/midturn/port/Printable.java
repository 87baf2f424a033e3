package dev.midturn.port;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps text from a user, a model or a file from being read as terminal commands. */
public final class Printable {
  /** Controls, and the marks that would show a command in another order than it runs in. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

  private Printable() {}

  public static String of(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(unsafe -> Matcher.quoteReplacement(escape(unsafe.group().charAt(0))));
  }

  private static String escape(char c) {
    return c <= 0xff ? String.format("\\x%02x", (int) c) : String.format("\\u%04x", (int) c);
  }
}
