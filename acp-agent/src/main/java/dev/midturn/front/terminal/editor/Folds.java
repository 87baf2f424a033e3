package dev.midturn.front.terminal.editor;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;

/**
 * The long pastes in a draft, each of which is shown as one short label. The draft itself always
 * has the whole text, so nothing that goes wrong here can change what is sent.
 */
final class Folds {
  private static final int MAX_UNFOLDED_LINES = 8;
  private static final int MAX_UNFOLDED_CHARS = 800;

  private record Fold(int start, int end, String label) {
    Fold movedBy(int chars) {
      return new Fold(start + chars, end + chars, label);
    }
  }

  /** In the order of the draft. */
  private final List<Fold> folds = new ArrayList<>();

  /** Folds {@code text}, which has just been inserted {@code at} a place, if it is long. */
  void inserted(int at, String text) {
    folds.removeIf(fold -> fold.start() < at && at < fold.end());
    folds.replaceAll(fold -> fold.start() >= at ? fold.movedBy(text.length()) : fold);
    long lines = text.lines().count();
    if (lines > MAX_UNFOLDED_LINES || text.length() > MAX_UNFOLDED_CHARS) {
      String size =
          lines > 1
              ? Rows.count(lines, "line")
              : Rows.count(text.codePoints().count(), "character");
      folds.add(new Fold(at, at + text.length(), "[" + size + " pasted]"));
      folds.sort(Comparator.comparingInt(Fold::start));
    }
  }

  /** A fold that loses a part of its text opens. */
  void removed(int start, int end) {
    folds.removeIf(fold -> fold.start() < end && start < fold.end());
    folds.replaceAll(fold -> fold.start() >= end ? fold.movedBy(start - end) : fold);
  }

  void clear() {
    folds.clear();
  }

  boolean endsAt(int place) {
    return folds.stream().anyMatch(fold -> fold.end() == place);
  }

  /** False if no fold ends there. */
  boolean openEndingAt(int place) {
    return folds.removeIf(fold -> fold.end() == place);
  }

  /** {@code place}, or the start of the fold that it is inside. */
  int before(int place) {
    return around(place).map(Fold::start).orElse(place);
  }

  /** {@code place}, or the end of the fold that it is inside. */
  int after(int place) {
    return around(place).map(Fold::end).orElse(place);
  }

  /** Whether the character at {@code index} is hidden. */
  boolean hides(int index) {
    return folds.stream().anyMatch(fold -> fold.start() <= index && index < fold.end());
  }

  /** A part of the draft as it is shown. Neither end may be inside a fold. */
  AttributedString shown(CharSequence draft, int start, int end) {
    AttributedStringBuilder shown = new AttributedStringBuilder();
    int next = start;
    for (Fold fold : folds) {
      if (fold.start() >= start && fold.end() <= end) {
        shown.append(Style.PLAIN.of(draft.subSequence(next, fold.start()).toString()));
        shown.append(Style.ACCENT.of(fold.label()));
        next = fold.end();
      }
    }
    return shown
        .append(Style.PLAIN.of(draft.subSequence(next, end).toString()))
        .toAttributedString();
  }

  /**
   * The place that is {@code chars} from {@code place}, either way, if a fold counts as nothing.
   */
  int away(int place, int chars) {
    int reached = place + chars;
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(chars > 0 ? i : folds.size() - 1 - i);
      if (fold.start() < Math.max(place, reached) && fold.end() > Math.min(place, reached)) {
        reached += Integer.signum(chars) * (fold.end() - fold.start());
      }
    }
    return reached;
  }

  private Optional<Fold> around(int place) {
    return folds.stream().filter(fold -> fold.start() < place && place < fold.end()).findFirst();
  }
}
