package dev.midturn.front.shared;

import static java.util.Objects.requireNonNullElse;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.midturn.protocol.content.ToolCallContent;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The hunks that turn one list of lines into another. */
public final class UnifiedDiff {
  /** The lines around a change that git shows. */
  public static final int CONTEXT = 3;

  /** Past this many changed lines, finding the smallest diff could take seconds. */
  private static final int MAX_CHANGED_LINES = 4_000;

  private static final Pattern AFTER_NEWLINE = Pattern.compile("(?<=\n)");

  private static final class StepLimit implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int changedLines, int max) {
      if (changedLines > MAX_CHANGED_LINES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }

  private UnifiedDiff() {}

  /** Each keeps its line ending, so that a change to that alone is a change. */
  public static List<String> lines(String text) {
    return text.isEmpty() ? List.of() : AFTER_NEWLINE.splitAsStream(text).toList();
  }

  /** The hunks' headings and their lines. */
  public static Stream<String> hunks(List<String> before, List<String> after) {
    return unified("", before, after, CONTEXT).stream().skip(2);
  }

  /** The two lines that name the file, and the hunks. Empty if at most the line endings differ. */
  public static List<String> of(ToolCallContent.Diff change, int context) {
    List<String> before = requireNonNullElse(change.oldText(), "").lines().toList();
    return unified(change.path(), before, change.newText().lines().toList(), context);
  }

  /** How many lines are the same from the start. */
  public static int sameLines(List<String> before, List<String> after) {
    int same = 0;
    while (same < Math.min(before.size(), after.size())
        && before.get(same).equals(after.get(same))) {
      same++;
    }
    return same;
  }

  private static List<String> unified(
      String path, List<String> before, List<String> after, int context) {
    return UnifiedDiffUtils.generateUnifiedDiff(path, path, before, patch(before, after), context);
  }

  private static Patch<String> patch(List<String> before, List<String> after) {
    try {
      return before.isEmpty() != after.isEmpty()
          ? rewrite(before, after)
          : DiffUtils.diff(before, after, new StepLimit());
    } catch (CancellationException tooDifferent) {
      return rewrite(before, after);
    }
  }

  /** One change, from the first line that differs to the last. */
  private static Patch<String> rewrite(List<String> before, List<String> after) {
    int head = sameLines(before, after);
    int tail = 0;
    while (head + tail < Math.min(before.size(), after.size())
        && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
      tail++;
    }
    Patch<String> whole = new Patch<>();
    whole.addDelta(
        new ChangeDelta<>(
            new Chunk<>(head, before.subList(head, before.size() - tail)),
            new Chunk<>(head, after.subList(head, after.size() - tail))));
    return whole;
  }
}
