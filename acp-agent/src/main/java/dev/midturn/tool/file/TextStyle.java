package dev.midturn.tool.file;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import java.util.ArrayList;
import java.util.List;

/** The BOM and line ends of a text file, which a model does not see and an edit must keep. */
public final class TextStyle {
  private static final String BOM = "\ufeff";

  /** {@code end} is empty for a last line that has none. */
  private record Line(String text, String end) {}

  private TextStyle() {}

  /** Whether the line around {@code offset}, or else the one before, ends in CRLF. */
  static boolean isCrlfAt(String text, int offset) {
    int next = text.indexOf('\n', offset);
    int newline = next < 0 ? text.lastIndexOf('\n') : next;
    return text.startsWith("\r", newline - 1);
  }

  /** {@code text} without a BOM and with LF line ends. */
  public static String plain(String text) {
    return text.indexOf('\r') < 0 ? withoutBom(text) : withoutBom(text).replace("\r\n", "\n");
  }

  /** The offset after any BOM. */
  static int textStart(String text) {
    return text.startsWith(BOM) ? 1 : 0;
  }

  /**
   * The offset in {@code text} that lies {@code plainChars} after {@code from}, a CRLF being one.
   */
  static int advance(String text, int from, int plainChars) {
    int raw = from;
    for (int i = 0; i < plainChars; i++) {
      raw += text.startsWith("\r\n", raw) ? 2 : 1;
    }
    return raw;
  }

  /** The number of the line that holds {@code offset}. */
  static int lineAt(String text, int offset) {
    int line = 1;
    for (int at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
      line++;
    }
    return line;
  }

  /**
   * {@code changed} with the BOM and the line ends of {@code old}. A BOM or CRLF that {@code
   * changed} already has is kept.
   */
  static String restyle(String old, String changed) {
    boolean bom = old.startsWith(BOM) || changed.startsWith(BOM);
    return (bom ? BOM : "")
        + keepLineEnds(withoutBom(old), withoutBom(changed), isCrlfAt(old, old.length()));
  }

  /**
   * Ends each line of {@code changed} as the same line of {@code old} ends. A new line ends as the
   * one that it replaces or follows; {@code crlf} says how, where {@code old} does not.
   */
  static String keepLineEnds(String old, String changed, boolean crlf) {
    if (!crlf && !old.contains("\r\n")) {
      return changed;
    }
    List<Line> before = lines(old);
    List<Line> after = lines(changed);
    String otherwise = crlf ? "\r\n" : "\n";
    List<String> ends =
        before.stream().map(line -> line.end().isEmpty() ? otherwise : line.end()).toList();
    int[] origins =
        ends.stream().allMatch(ends.get(0)::equals)
            ? new int[after.size()]
            : origins(before, after);
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < after.size(); i++) {
      Line line = after.get(i);
      kept.append(line.text()).append(line.end().equals("\n") ? ends.get(origins[i]) : line.end());
    }
    return kept.toString();
  }

  /** For each line of {@code after}, the line of {@code before} that it is, replaces or follows. */
  private static int[] origins(List<Line> before, List<Line> after) {
    int[] origins = new int[after.size()];
    List<String> old = before.stream().map(Line::text).toList();
    List<String> changed = after.stream().map(Line::text).toList();
    for (AbstractDelta<String> delta :
        DiffUtils.diff(old, changed, new MyersDiffWithLinearSpace<>(), null, true).getDeltas()) {
      Chunk<String> from = delta.getSource();
      Chunk<String> to = delta.getTarget();
      for (int i = 0; i < to.size(); i++) {
        origins[to.getPosition() + i] =
            Math.max(0, from.getPosition() + Math.min(i, from.size() - 1));
      }
    }
    return origins;
  }

  /** There is always a last line, which has no end and may be empty. */
  private static List<Line> lines(String text) {
    List<Line> lines = new ArrayList<>();
    int start = 0;
    for (int newline = text.indexOf('\n'); newline >= 0; newline = text.indexOf('\n', start)) {
      boolean crlf = text.startsWith("\r", newline - 1);
      lines.add(
          new Line(text.substring(start, crlf ? newline - 1 : newline), crlf ? "\r\n" : "\n"));
      start = newline + 1;
    }
    lines.add(new Line(text.substring(start), ""));
    return lines;
  }

  private static String withoutBom(String text) {
    return text.startsWith(BOM) ? text.substring(1) : text;
  }
}
