package dev.midturn.front.terminal.transcript;

import dev.midturn.front.shared.UnifiedDiff;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.content.ToolCallContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** The changed lines of a file, with a little of what stands around them. */
public record DiffView(List<Line> lines) {
  private static final int CONTEXT = 2;

  private static final Line GAP = new Line(Style.FAINT, 0, "⋮ ", "");

  private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");

  /** {@code number} is in the old file for a line that is removed, else in the new one; or 0. */
  public record Line(Style style, int number, String mark, String text) {}

  public static DiffView of(ToolCallContent.Diff change) {
    List<String> unified = UnifiedDiff.of(change, CONTEXT);
    String remark = change.oldText() == null ? "(an empty file)" : "(at most the line ends change)";
    return ofUnified(unified.isEmpty() ? List.of(remark) : unified.subList(2, unified.size()));
  }

  /** Protocol 1 carries a change only as the text of a unified diff. Empty for any other text. */
  public static Optional<DiffView> read(String text) {
    if (!text.startsWith("--- ") || !text.contains("\n@@ ")) {
      return Optional.empty();
    }
    return Optional.of(
        ofUnified(text.lines().dropWhile(header -> !header.startsWith("@@ ")).toList()));
  }

  /** Reads the hunks of a unified diff. Any other line, such as a change of mode, is a remark. */
  public static DiffView ofUnified(List<String> unified) {
    List<Line> lines = new ArrayList<>();
    int inOld = 1;
    int inNew = 1;
    for (String line : unified) {
      Matcher hunk = HUNK.matcher(line);
      if (hunk.lookingAt()) {
        inOld = Integer.parseInt(hunk.group(1));
        inNew = Integer.parseInt(hunk.group(2));
        if (!lines.isEmpty() && lines.get(lines.size() - 1).number() > 0) {
          lines.add(GAP);
        }
      } else if (line.startsWith("-")) {
        lines.add(new Line(Style.BAD, inOld++, "- ", line.substring(1)));
      } else if (line.startsWith("+")) {
        lines.add(new Line(Style.GOOD, inNew++, "+ ", line.substring(1)));
      } else if (line.startsWith(" ")) {
        inOld++;
        lines.add(new Line(Style.FAINT, inNew++, "  ", line.substring(1)));
      } else {
        lines.add(new Line(Style.FAINT, 0, "  ", line));
      }
    }
    return new DiffView(lines);
  }

  public static Style styleOf(String unifiedLine) {
    return unifiedLine.startsWith("-")
        ? Style.BAD
        : unifiedLine.startsWith("+") ? Style.GOOD : Style.FAINT;
  }

  public long count(Style style) {
    return lines.stream().filter(line -> line.style() == style).count();
  }

  public Stream<AttributedString> rows(int width) {
    int digits = String.valueOf(lines.stream().mapToInt(Line::number).max().orElse(0)).length();
    List<AttributedString> texts = ChangedWords.of(lines);
    return IntStream.range(0, lines.size())
        .boxed()
        .flatMap(i -> Rows.wrap(margin(lines.get(i), digits), texts.get(i), width).stream());
  }

  private static AttributedString margin(Line line, int digits) {
    String number = line.number() == 0 ? "" : String.valueOf(line.number());
    return Rows.join(
        Style.FAINT.of(" ".repeat(2 + digits - number.length()) + number + " "),
        line.style().of(line.mark()));
  }
}
