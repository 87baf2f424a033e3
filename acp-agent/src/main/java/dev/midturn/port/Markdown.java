package dev.midturn.port;

/** Keeps text from a file, a command or a server from being read as Markdown. */
public final class Markdown {
  private Markdown() {}

  /** A code block whose fence is longer than any run of backticks in {@code text}. */
  public static String fenced(String text) {
    int longest = 2;
    for (int i = 0, run = 0; i < text.length(); i++) {
      run = text.charAt(i) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    String fence = "`".repeat(longest + 1);
    return fence + "\n" + text + (text.endsWith("\n") ? "" : "\n") + fence;
  }
}
