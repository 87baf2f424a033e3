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
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** The changed lines of a file, with a little of what stands around them. */
public record DiffView(List<Line> lines) {
  private static final int CONTEXT = 2;

  /** Comparing takes time in proportion to this product. A larger change is shown as a rewrite. */
  private static final long MAX_LINE_PAIRS = 25_000_000;

  private static final Line GAP = new Line(Style.FAINT, "⋮ ", "");

  public record Line(Style style, String mark, String text) {}

  public static DiffView of(ToolCallContent.Diff change) {
    List<String> before = requireNonNullElse(change.oldText(), "").lines().toList();
    List<String> after = change.newText().lines().toList();
    List<Line> lines = new ArrayList<>();
    int shown = 0;
    for (AbstractDelta<String> delta : deltas(before, after)) {
      int start = delta.getSource().getPosition();
      if (!lines.isEmpty()) {
        int trailing = Math.min(start, shown + CONTEXT);
        add(lines, Style.FAINT, "  ", before.subList(shown, trailing));
        shown = trailing;
        if (start - CONTEXT > shown) {
          lines.add(GAP);
        }
      }
      add(lines, Style.FAINT, "  ", before.subList(Math.max(shown, start - CONTEXT), start));
      add(lines, Style.BAD, "- ", delta.getSource().getLines());
      add(lines, Style.GOOD, "+ ", delta.getTarget().getLines());
      shown = start + delta.getSource().size();
    }
    if (lines.isEmpty()) {
      return new DiffView(
          List.of(
              new Line(
                  Style.FAINT,
                  "  ",
                  change.oldText() == null
                      ? "(an empty file)"
                      : "(at most the line ends change)")));
    }
    add(lines, Style.FAINT, "  ", before.subList(shown, Math.min(before.size(), shown + CONTEXT)));
    return new DiffView(lines);
  }

  /** Protocol 1 carries a change only as the text of a unified diff. Empty for any other text. */
  public static Optional<DiffView> read(String text) {
    if (!text.startsWith("--- ") || !text.contains("\n@@ ")) {
      return Optional.empty();
    }
    return Optional.of(
        new DiffView(
            text.lines()
                .dropWhile(header -> !header.startsWith("@@ "))
                .skip(1)
                .map(line -> line.startsWith("@@ ") ? GAP : new Line(styleOf(line), "", line))
                .toList()));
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
    return lines.stream()
        .flatMap(
            line ->
                Rows.wrap(line.style().of("  " + line.mark()), line.style().of(line.text()), width)
                    .stream());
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

  private static void add(List<Line> lines, Style style, String mark, List<String> texts) {
    texts.forEach(text -> lines.add(new Line(style, mark, text)));
  }
}
