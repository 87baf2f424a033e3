package dev.midturn.front.terminal.transcript;

import static java.util.Objects.requireNonNullElse;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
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

  /** Comparing takes time in proportion to this product. A larger change is shown as a rewrite. */
  private static final long MAX_LINE_PAIRS = 25_000_000;

  private static final Line GAP = new Line(Style.FAINT, 0, "⋮ ", "");

  private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");

  /** {@code number} is in the old file for a line that is removed, else in the new one; or 0. */
  public record Line(Style style, int number, String mark, String text) {}

  public static DiffView of(ToolCallContent.Diff change) {
    List<String> before = requireNonNullElse(change.oldText(), "").lines().toList();
    List<String> after = change.newText().lines().toList();
    List<Line> lines = new ArrayList<>();
    int shown = 0;
    int growth = 0;
    for (AbstractDelta<String> delta : deltas(before, after)) {
      int start = delta.getSource().getPosition();
      if (!lines.isEmpty()) {
        int trailing = Math.min(start, shown + CONTEXT);
        add(lines, Style.FAINT, "  ", before.subList(shown, trailing), shown + growth);
        shown = trailing;
        if (start - CONTEXT > shown) {
          lines.add(GAP);
        }
      }
      int leading = Math.max(shown, start - CONTEXT);
      add(lines, Style.FAINT, "  ", before.subList(leading, start), leading + growth);
      add(lines, Style.BAD, "- ", delta.getSource().getLines(), start);
      add(lines, Style.GOOD, "+ ", delta.getTarget().getLines(), start + growth);
      growth += delta.getTarget().size() - delta.getSource().size();
      shown = start + delta.getSource().size();
    }
    if (lines.isEmpty()) {
      return new DiffView(
          List.of(
              new Line(
                  Style.FAINT,
                  0,
                  "  ",
                  change.oldText() == null
                      ? "(an empty file)"
                      : "(at most the line ends change)")));
    }
    add(
        lines,
        Style.FAINT,
        "  ",
        before.subList(shown, Math.min(before.size(), shown + CONTEXT)),
        shown + growth);
    return new DiffView(lines);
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

  private static List<AbstractDelta<String>> deltas(List<String> before, List<String> after) {
    int common = Math.min(before.size(), after.size());
    int head = 0;
    while (head < common && before.get(head).equals(after.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < common
        && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
      tail++;
    }
    List<String> removed = before.subList(head, before.size() - tail);
    List<String> added = after.subList(head, after.size() - tail);
    long changed = (long) removed.size() + added.size();
    return changed * changed > MAX_LINE_PAIRS
        ? List.of(new ChangeDelta<>(new Chunk<>(head, removed), new Chunk<>(head, added)))
        : DiffUtils.diff(before, after).getDeltas();
  }

  private static void add(
      List<Line> lines, Style style, String mark, List<String> texts, int linesBefore) {
    for (int i = 0; i < texts.size(); i++) {
      lines.add(new Line(style, linesBefore + i + 1, mark, texts.get(i)));
    }
  }
}
