package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalOutputTest {
  /** ⎋ stands for Esc, ← for a carriage return and ↓ for a line feed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ⎋[1;31mred⎋[0m ⎋[38:2:1:2:3mplain⎋(B⎋[m|red plain
          one←↓two←←↓|one↓two↓
          100%←9%|9%0%
          100%←⎋[K9%|9%
          100%⎋[2K⎋[1G9%|9%
          abc⎋[2Kd|'   d'
          a\b\bb_\bc|bc
          😀😀←a|a😀
          a 1↓b 1↓⎋[2Aa 2↓b 2↓done|a 2↓b 2↓done
          a↓b↓c⎋[1F⎋[Jd|a↓d
          a↓b⎋[Ax⎋[By|ax↓b y
          a⎋[3Cb⎋[999C↓c|a   b↓c
          at ⎋710%⎋8⎋[K9%|at 9%
          ⎋]8;;https://a.example⎋\\link⎋]8;;\7 ⎋[?25lend|link end
          before⎋[2J⎋[Hafter|before↓after
          ⎋]never ended↓kept|↓kept
          """)
  void showsWhatATerminalWouldHoweverItArrives(String written, String shown) {
    String raw = written.replace('⎋', '\033').replace('←', '\r').replace('↓', '\n');

    assertThat(render(List.of(raw))).isEqualTo(shown.replace('↓', '\n'));
    assertThat(render(raw.codePoints().mapToObj(Character::toString).toList()))
        .isEqualTo(shown.replace('↓', '\n'));
  }

  @Test
  void aWarningBetweenTwoProgressBarsIsKeptBecauseTheCutComesAfterwards() {
    String bar =
        IntStream.rangeClosed(1, 1000)
            .mapToObj(i -> "\r\033[32m" + "#".repeat(50) + "\033[0m " + i)
            .collect(joining());
    String last = "#".repeat(50) + " 1000";

    assertThat(render(List.of(bar, "\nwarning\n", bar))).isEqualTo(last + "\nwarning\n" + last);
  }

  @Test
  void anyOutputGivesBoundedTextWithNoControlsOrHalfCharacters() {
    List<String> pieces =
        List.of(
            "\033[",
            "\033",
            "\r",
            "\n",
            "\b",
            "\0",
            "A",
            "B",
            "C",
            "D",
            "G",
            "K",
            "J",
            "H",
            "s",
            "u",
            "1",
            "2",
            "99",
            "😀",
            "😀x".repeat(900));
    Random random = new Random(1);
    for (int round = 0; round < 50; round++) {
      String text = render(random.ints(3000, 0, pieces.size()).mapToObj(pieces::get).toList());

      assertThat(text).hasSizeLessThan(30_100).doesNotContain("\033", "\r", "\b", "\0");
      assertThat(UTF_8.newEncoder().canEncode(text)).isTrue();
    }
  }

  private static String render(List<String> writes) {
    TerminalOutput output = new TerminalOutput();
    writes.forEach(written -> output.write(written.toCharArray(), written.length()));
    return output.text();
  }
}
