package dev.midturn.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/**
 * Looks for any of a few ASCII words in undecoded bytes, in either case, by Horspool's method. It
 * is far faster than a pattern, which then needs to see only the lines that it picks.
 */
final class WordScanner {
  private static final int LOWER_CASE = 0x20;

  private final byte[][] words;
  private final int window;

  /** How far the window may move on, by its last byte. */
  private final int[] skips = new int[256];

  private final boolean[] endsWindow = new boolean[256];

  WordScanner(List<String> words) {
    this.words = words.stream().map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);
    this.window = RequiredWords.shortest(words);
    Arrays.fill(skips, window);
    for (byte[] word : this.words) {
      for (int i = 0; i < window - 1; i++) {
        skips[fold(word[i])] = Math.min(skips[fold(word[i])], window - 1 - i);
      }
      endsWindow[fold(word[window - 1])] = true;
    }
  }

  /** The first place from {@code from} on that may hold a word, or {@code end} if none does. */
  int next(byte[] bytes, int from, int end) {
    if (window == 0) {
      return from;
    }
    int last = from + window - 1;
    while (last < end) {
      int key = fold(bytes[last]);
      if (endsWindow[key] && startsWord(bytes, last - window + 1, end)) {
        return last - window + 1;
      }
      last += skips[key];
    }
    return end;
  }

  private boolean startsWord(byte[] bytes, int start, int end) {
    for (byte[] word : words) {
      int same = 0;
      while (same < word.length
          && start + same < end
          && fold(bytes[start + same]) == fold(word[same])) {
        same++;
      }
      if (same == word.length) {
        return true;
      }
    }
    return false;
  }

  /** It also merges some punctuation, which costs no more than a needless look at a line. */
  private static int fold(byte b) {
    return (b & 0xff) | LOWER_CASE;
  }
}
