package dev.midturn.front.terminal.transcript;

import static java.util.stream.Collectors.toCollection;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;

/**
 * Marks the words that differ, where lines are replaced one for one by lines that are much like
 * them.
 */
final class ChangedWords {
  private static final int MAX_LINE_CHARS = 400;
  private static final Pattern WORD =
      Pattern.compile("\\w+|\\s+|\\X", Pattern.UNICODE_CHARACTER_CLASS);

  private ChangedWords() {}

  /** The text of each line, in its style. */
  static List<AttributedString> of(List<DiffView.Line> lines) {
    List<AttributedString> texts =
        lines.stream()
            .map(line -> line.style().of(line.text()))
            .collect(toCollection(ArrayList::new));
    for (int start = 0; start < lines.size(); ) {
      int removed = run(lines, start, Style.BAD);
      int added = run(lines, start + removed, Style.GOOD);
      for (int i = start; removed == added && i < start + removed; i++) {
        markPair(texts, i, i + removed);
      }
      start += Math.max(1, removed + added);
    }
    return texts;
  }

  private static int run(List<DiffView.Line> lines, int start, Style style) {
    return (int)
        lines.subList(start, lines.size()).stream()
            .takeWhile(line -> line.style() == style)
            .count();
  }

  private static void markPair(List<AttributedString> texts, int removed, int added) {
    if (Math.max(texts.get(removed).length(), texts.get(added).length()) > MAX_LINE_CHARS) {
      return;
    }
    List<String> before = words(texts.get(removed));
    List<String> after = words(texts.get(added));
    List<AbstractDelta<String>> changes = DiffUtils.diff(before, after).getDeltas();
    int changed =
        changes.stream()
            .mapToInt(change -> change.getSource().size() + change.getTarget().size())
            .sum();
    if (2 * changed <= before.size() + after.size()) {
      texts.set(
          removed,
          marked(before, changes.stream().map(AbstractDelta::getSource).toList(), Style.BAD));
      texts.set(
          added,
          marked(after, changes.stream().map(AbstractDelta::getTarget).toList(), Style.GOOD));
    }
  }

  private static List<String> words(AttributedString text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }

  private static AttributedString marked(
      List<String> words, List<Chunk<String>> changes, Style style) {
    AttributedStringBuilder text = new AttributedStringBuilder();
    int next = 0;
    for (Chunk<String> change : changes) {
      text.append(String.join("", words.subList(next, change.getPosition())), style.look());
      text.append(String.join("", change.getLines()), style.look().inverse());
      next = change.getPosition() + change.size();
    }
    return text.append(String.join("", words.subList(next, words.size())), style.look())
        .toAttributedString();
  }
}
