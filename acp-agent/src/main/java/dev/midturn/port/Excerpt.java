package dev.midturn.port;

/** Shortens text for titles and summaries, never between the halves of a surrogate pair. */
public final class Excerpt {
  private Excerpt() {}

  /** At most {@code maxChars} from the start of {@code text}. */
  public static String start(String text, int maxChars) {
    return text.substring(0, boundary(text, Math.min(text.length(), maxChars)));
  }

  /** {@link #start}, with an ellipsis if anything was left out. */
  public static String abbreviate(String text, int maxChars) {
    return text.length() <= maxChars ? text : start(text, maxChars) + "…";
  }

  /** The first line that is not blank, with an ellipsis if anything was left out. */
  public static String firstLine(String text, int maxChars) {
    String whole = text.strip();
    String shown = start(whole.lines().findFirst().orElse(""), maxChars);
    return shown.length() < whole.length() ? shown + "…" : shown;
  }

  /** About {@code maxChars} from the two ends of {@code text}. */
  public static String ends(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    return start(text, maxChars / 2)
        + "\n[…]\n"
        + text.substring(boundary(text, text.length() - maxChars / 2));
  }

  /** {@code index}, or the one before it if that would part a surrogate pair. */
  public static int boundary(CharSequence text, int index) {
    return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index - 1
        : index;
  }
}
