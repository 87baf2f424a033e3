package dev.midturn.tool.file;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The lines that a series of edits has changed, numbered as they are after the latest edit. */
final class ChangedLines {
  private static final int MAX_RANGES = 50;

  /** They count from 1. Where lines were only removed, the next one stands for them. */
  private BitSet lines = new BitSet();

  /**
   * Takes note that {@code old} became {@code replacement} at each of the offsets of {@code text}.
   */
  void replaced(String text, List<Integer> offsets, String old, String replacement) {
    List<AbstractDelta<String>> deltas =
        DiffUtils.diff(split(old), split(replacement), new MyersDiffWithLinearSpace<>())
            .getDeltas();
    // This algorithm gives a changed line as a removal beside an insertion.
    Set<Integer> inserts = new HashSet<>();
    for (AbstractDelta<String> delta : deltas) {
      if (delta.getTarget().size() > 0) {
        inserts.add(delta.getTarget().getPosition());
        inserts.add(delta.getTarget().last() + 1);
      }
    }
    BitSet before = lines;
    lines = new BitSet();
    int line = 1;
    int counted = 0;
    int copied = 0;
    int shift = 0;
    for (int offset : offsets) {
      line += TextStyle.lineAt(text.substring(counted, offset), offset) - 1;
      counted = offset;
      for (AbstractDelta<String> delta : deltas) {
        int from = line + delta.getSource().getPosition();
        copy(before, copied, from, shift);
        int marked =
            delta.getTarget().size() == 0 && !inserts.contains(delta.getTarget().getPosition())
                ? 1
                : delta.getTarget().size();
        lines.set(from + shift, from + shift + marked);
        shift += delta.getTarget().size() - delta.getSource().size();
        copied = from + delta.getSource().size();
      }
    }
    copy(before, copied, Integer.MAX_VALUE, shift);
  }

  /** Such as "lines 3-5, 40". {@code text} is the file after the last edit. */
  String describe(String text) {
    int last = TextStyle.lineAt(text, Math.max(0, text.length() - 1));
    BitSet shown = lines.get(0, last + 1);
    if (lines.length() > last + 1) {
      shown.set(last);
    }
    List<String> ranges = new ArrayList<>();
    for (int from = shown.nextSetBit(0); from >= 0; ) {
      int end = shown.nextClearBit(from);
      ranges.add(end == from + 1 ? "" + from : from + "-" + (end - 1));
      from = shown.nextSetBit(end);
    }
    return (shown.cardinality() == 1 ? "line " : "lines ")
        + String.join(", ", ranges.subList(0, Math.min(ranges.size(), MAX_RANGES)))
        + (ranges.size() > MAX_RANGES
            ? " and " + (ranges.size() - MAX_RANGES) + " more places"
            : "");
  }

  private void copy(BitSet before, int from, int end, int shift) {
    for (int line = before.nextSetBit(from);
        line >= 0 && line < end;
        line = before.nextSetBit(line + 1)) {
      lines.set(line + shift);
    }
  }

  private static List<String> split(String text) {
    return List.of(text.split("\n", -1));
  }
}
