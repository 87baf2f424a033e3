package dev.midturn.tool.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;

class StoppablePatternTest {
  @Test
  void checkpointsChangeNoMatch() {
    List<String> pieces =
        List.of(
            "a", "b", ".", "(", "(", ")", ")", "(?:", "(?i)", "(?x)", "(?<=", "(?!", "(?<n>", "[",
            "]", "[^", "|", "?", "*", "+", "{2}", "{0,1}", "}", "\\)", "\\Q", "\\E", "\\1", "\\b",
            "^", "$", "\\p{L}", "\\x{61}", "\\c)", " ", "#", "\n", "&&", "=");
    List<String> texts = List.of("", "a", "ab ba", "aAbb", "(a)?*+", "[]=#{2}", "b)=(");
    Random random = new Random(1);
    int compared = 0;
    for (int round = 0; round < 60_000; round++) {
      String regex =
          random
              .ints(1 + random.nextInt(8), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining());
      Matcher plain;
      try {
        plain = Pattern.compile(regex).matcher("");
      } catch (PatternSyntaxException e) {
        continue;
      }
      Matcher checked = new StoppablePattern(regex, 0).matcher();
      for (String text : texts) {
        assertThat(checked.reset(text).replaceAll("<$0>"))
            .as(regex)
            .isEqualTo(plain.reset(text).replaceAll("<$0>"));
      }
      compared++;
    }
    assertThat(compared).isGreaterThan(5000);
  }
}
