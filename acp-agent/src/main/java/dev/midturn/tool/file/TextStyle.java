package dev.midturn.tool.file;

/** The marks of a text file that a model does not see and an edit must keep. */
public record TextStyle(boolean bom, boolean crlf) {
  private static final String BOM = "\ufeff";

  /** Goes by the first line end. */
  static TextStyle of(String text) {
    return new TextStyle(text.startsWith(BOM), isCrlfAt(text, 0));
  }

  /** Whether the line around {@code offset}, or else the one before, ends in CRLF. */
  static boolean isCrlfAt(String text, int offset) {
    int next = text.indexOf('\n', offset);
    int newline = next < 0 ? text.lastIndexOf('\n') : next;
    return text.startsWith("\r", newline - 1);
  }

  /** {@code text} without a BOM and with LF line ends. */
  public static String plain(String text) {
    return (text.startsWith(BOM) ? text.substring(1) : text).replace("\r\n", "\n");
  }

  /** Where an offset into {@code plain(text)} lies in {@code text}. */
  static int rawOffset(String text, int plainOffset) {
    int raw = text.startsWith(BOM) ? 1 : 0;
    for (int i = 0; i < plainOffset; i++) {
      raw += text.startsWith("\r\n", raw) ? 2 : 1;
    }
    return raw;
  }

  /** The number of the line that holds {@code offset}. */
  static int lineAt(String text, int offset) {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }

  /** Adds this style's marks to {@code text}. It takes none away. */
  String apply(String text) {
    String ended = crlf ? text.replace("\r\n", "\n").replace("\n", "\r\n") : text;
    return bom && !ended.startsWith(BOM) ? BOM + ended : ended;
  }
}
