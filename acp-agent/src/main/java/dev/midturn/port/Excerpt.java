package dev.midturn.port;

/** Shortens text for titles and summaries, never between the halves of a surrogate pair. */
public final class Excerpt {
  private Excerpt() {}

  /** The first line that is not blank, with an ellipsis if anything was left out. */
  public static String firstLine(String text, int maxChars) {
    String whole = text.strip();
    String line = whole.lines().findFirst().orElse("");
    String shown = line.substring(0, boundary(line, Math.min(line.length(), maxChars)));
    return shown.length() < whole.length() ? shown + "…" : shown;
  }

  /** About {@code maxChars} from the two ends of {@code text}. */
  public static String ends(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    return text.substring(0, boundary(text, maxChars / 2))
        + "\n[…]\n"
        + text.substring(boundary(text, text.length() - maxChars / 2));
  }

  private static int boundary(String text, int index) {
    return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index - 1
        : index;
  }
}
