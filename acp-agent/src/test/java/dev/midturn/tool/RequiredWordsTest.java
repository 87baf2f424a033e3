package dev.midturn.tool;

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
      needle;needle
      (?i)needle|hay;needle,hay
      \\w+Test\\.java$;Test.java
      ^(class|record) [A-Z];class,record
      colou?r;colo
      (?!nothing)yes;yes
      one|\\d+;''
      \\x41bc;''
      """)
  void picksTheLongestWordsThatAMatchNeeds(String regex, String words) {
    assertThat(String.join(",", RequiredWords.of(regex))).isEqualTo(words);
  }

  @Test
  void noLineThatMatchesIsPassedOver() {
    String[] pieces =
        "a b A ab ba é . | | ( ( ) ) ) (?: (?! (?<! (?= (?i) (?x) (?<n> ? * + {0} {1,2} [ ] [^ [ab] \\ \\. \\b \\w \\1 \\x61 \\Q \\E ^ $ #"
            .split(" ", -1);
    Random random = new Random(1);
    int filtered = 0;
    for (int round = 0; round < 30_000; round++) {
      String regex = pick(random, pieces, 1 + random.nextInt(8));
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex);
      } catch (PatternSyntaxException e) {
        continue;
      }
      List<String> words = RequiredWords.of(regex);
      WordScanner scanner = new WordScanner(words);
      for (int i = 0; i < 20 && !words.isEmpty(); i++) {
        String line = pick(random, "a a b b A é . ] #".split(" ", -1), random.nextInt(8));
        byte[] bytes = line.getBytes(UTF_8);
        if (pattern.matcher(line).find()) {
          filtered++;
          assertThat(scanner.next(bytes, 0, bytes.length))
              .as("%s in %s", regex, line)
              .isLessThan(bytes.length);
        }
      }
    }
    assertThat(filtered).isGreaterThan(1000);
  }

  private static String pick(Random random, String[] pieces, int count) {
    return random.ints(count, 0, pieces.length).mapToObj(i -> pieces[i]).collect(joining());
  }
}
