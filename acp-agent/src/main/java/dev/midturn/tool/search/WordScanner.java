package dev.midturn.tool.search;

import java.util.Arrays;
import java.util.List;

/**
 * Looks for any of a few words in undecoded bytes, by Horspool's method. It is far faster than a
 * pattern, which then needs to see only the lines that it picks.
 */
final class WordScanner {
  private final boolean[][][] words;
  private final int window;

  /** How far the window may move on, by its last byte. */
  private final int[] skips = new int[256];

  private final boolean[] endsWindow = new boolean[256];

  /** With no words, every place may hold a match. */
  WordScanner(List<Word> words) {
    this.words = words.stream().map(Word::asTables).toArray(boolean[][][]::new);
    this.window = words.stream().mapToInt(Word::length).min().orElse(0);
    Arrays.fill(skips, window);
    for (Word word : words) {
      for (int i = 0; i < window - 1; i++) {
        int skip = window - 1 - i;
        word.letters().get(i).stream().forEach(b -> skips[b] = Math.min(skips[b], skip));
      }
      word.letters().get(window - 1).stream().forEach(b -> endsWindow[b] = true);
    }
  }

  /** The first place from {@code from} on that may hold a word, or {@code end} if none does. */
  int next(byte[] bytes, int from, int end) {
    if (window == 0) {
      return from;
    }
    int last = from + window - 1;
    while (last < end) {
      int key = bytes[last] & 0xff;
      if (endsWindow[key] && startsWord(bytes, last - window + 1, end)) {
        return last - window + 1;
      }
      last += skips[key];
    }
    return end;
  }

  private boolean startsWord(byte[] bytes, int start, int end) {
    for (boolean[][] word : words) {
      int matched = 0;
      while (matched < word.length
          && start + matched < end
          && word[matched][bytes[start + matched] & 0xff]) {
        matched++;
      }
      if (matched == word.length) {
        return true;
      }
    }
    return false;
  }
}
