package dev.midturn.cli;

import java.util.regex.Pattern;

/** Keeps text from a user, a model or a file from being read as terminal commands. */
final class Printable {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private Printable() {}

  static String of(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(control -> String.format("\\\\x%02x", (int) control.group().charAt(0)));
  }
}
