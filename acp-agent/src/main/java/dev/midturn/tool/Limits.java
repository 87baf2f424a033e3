package dev.midturn.tool;

/** The bound on what a tool tells the model. */
final class Limits {
  /** About 8,000 tokens: a quarter of the smallest default context window. */
  static final int OUTPUT_CHARS = 30_000;

  private Limits() {}

  /** At most {@code max} characters of {@code text}, never ending in half a surrogate pair. */
  static String start(String text, int max) {
    if (text.length() <= max) {
      return text;
    }
    return text.substring(0, Character.isHighSurrogate(text.charAt(max - 1)) ? max - 1 : max);
  }

  /** {@link #start}, with an ellipsis if anything was left out. */
  static String abbreviate(String text, int max) {
    return text.length() <= max ? text : start(text, max) + "…";
  }
}
