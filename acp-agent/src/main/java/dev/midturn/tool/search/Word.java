package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A run of bytes, each from a set of its own, such as "needle" in either case or seven digits. */
record Word(List<BitSet> letters) {
  static final Word EMPTY = new Word(List.of());

  static Word exactly(String text) {
    List<BitSet> letters = new ArrayList<>();
    for (byte b : text.getBytes(UTF_8)) {
      BitSet letter = new BitSet();
      letter.set(b & 0xff);
      letters.add(letter);
    }
    return new Word(letters);
  }

  /**
   * One letter: the ASCII characters that {@code atom} of a regular expression matches, in either
   * case.
   */
  static Word matching(String atom) {
    Matcher matcher = Pattern.compile(atom, Pattern.CASE_INSENSITIVE).matcher("");
    BitSet letter = new BitSet();
    for (char c = 0; c < 128; c++) {
      letter.set(c, matcher.reset(String.valueOf(c)).matches());
    }
    return new Word(List.of(letter));
  }

  Word plus(Word more) {
    return new Word(Stream.concat(letters.stream(), more.letters.stream()).toList());
  }

  Word times(int count) {
    return new Word(Collections.nCopies(count, letters).stream().flatMap(List::stream).toList());
  }

  int length() {
    return letters.size();
  }

  /** Higher for a word that text is less likely to hold by chance. */
  double rarity() {
    return letters.stream().mapToDouble(letter -> Math.log(128.0 / letter.cardinality())).sum();
  }

  /** For each letter, whether it may be each of the 256 bytes. */
  boolean[][] asTables() {
    boolean[][] tables = new boolean[length()][256];
    for (int i = 0; i < tables.length; i++) {
      boolean[] table = tables[i];
      letters.get(i).stream().forEach(b -> table[b] = true);
    }
    return tables;
  }
}
