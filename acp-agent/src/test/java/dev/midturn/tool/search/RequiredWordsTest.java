package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequiredWordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          needle;a NEEDLE;needl
          (?i)needle|hay;hay;nee ha
          \\w+Test\\.java$;ATest.java;Test java
          ^(class|record) [A-Z];record;klass A
          colou?r;colo;our
          (?!nothing)yes;yes;nothing
          \\d{7};x1234567;123456 7
          one|\\d+;1;two
          (?:[a-f]\\d){2,}z?;b2;g2 2b
          (?i)istanbul;İstanbul;ankara
          """)
  void onlyLinesWithWhatAMatchNeedsArePicked(String regex, String picked, String passedOver) {
    WordScanner scanner = new WordScanner(RequiredWords.of(regex));

    assertThat(picks(scanner, picked)).isTrue();
    assertThat(picks(scanner, passedOver)).isFalse();
  }

  @Test
  void noLineThatMatchesIsPassedOver() {
    String[] pieces =
        "a b A ab ba é . | | ( ( ) ) ) (?: (?! (?<! (?= (?i) (?x) (?<n> ? * + {0} {1,2} {2} {2,} \\d \\s (?U) s 1 - [a-c\\d] [ ] [^ [ab] \\ \\. \\b \\w \\1 \\x61 \\Q \\E ^ $ #"
            .split(" ", -1);
    Random random = new Random(1);
    int filtered = 0;
    for (int round = 0; round < 60_000; round++) {
      String regex = pick(random, pieces, 1 + random.nextInt(8));
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex, Pattern.UNICODE_CASE);
      } catch (PatternSyntaxException e) {
        continue;
      }
      List<Word> words = RequiredWords.of(regex);
      WordScanner scanner = new WordScanner(words);
      for (int i = 0; i < 20 && !words.isEmpty(); i++) {
        String line =
            pick(random, "a a b b A é . ] # 1 1 ſ s - \t".split(" ", -1), random.nextInt(8));
        if (pattern.matcher(line).find()) {
          filtered++;
          assertThat(picks(scanner, line)).as("%s in %s", regex, line).isTrue();
        }
      }
    }
    assertThat(filtered).isGreaterThan(1000);
  }

  private static boolean picks(WordScanner scanner, String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return scanner.next(bytes, 0, bytes.length) < bytes.length;
  }

  private static String pick(Random random, String[] pieces, int count) {
    return random.ints(count, 0, pieces.length).mapToObj(i -> pieces[i]).collect(joining());
  }
}
