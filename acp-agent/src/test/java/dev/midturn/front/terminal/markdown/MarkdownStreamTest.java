package dev.midturn.front.terminal.markdown;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Style;
import dev.midturn.port.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownStreamTest {
  private static final String DOCUMENT =
      """

      # Title

      A **bold** word, `code`, ~~gone~~, a [link](http://a.b) and <T>.\r
      src/*.c, lib/*.c, __init__.py and 2 ** 3.


      1. an item that goes on for long enough to wrap
         - nested

           ```sh
           ls

           **not bold**
           ```
         - second
      2. next

      > quoted
      >
      > - in a list

      | name | n |
      |---|--:|
      | 日本語 | 1 |
      | b | 200 |

      ````
      ```
      code that is wider than the screen stays one line
      ````
      ***
      The end.
      """;

  private static List<AttributedString> set(int width, List<String> deltas) {
    List<AttributedString> rows = new ArrayList<>();
    MarkdownStream stream = new MarkdownStream(Style.PLAIN, rows::add);
    for (String delta : deltas) {
      stream.append(delta);
      assertThat(stream.unfinished(width)).allMatch(row -> row.columnLength() <= width + 1);
    }
    stream.pause(width);
    return rows;
  }

  private static List<String> plain(int width, List<String> deltas) {
    return set(width, deltas).stream().map(row -> row.toString().stripTrailing()).toList();
  }

  private static List<String> pieces(String text, Random random, int longest) {
    List<String> pieces = new ArrayList<>();
    for (int at = 0; at < text.length(); at += pieces.get(pieces.size() - 1).length()) {
      pieces.add(Excerpt.start(text.substring(at), 2 + random.nextInt(longest)));
    }
    return pieces;
  }

  @Test
  void eachKindOfBlockIsSet() {
    assertThat(String.join("\n", plain(30, List.of(DOCUMENT))))
        .isEqualTo(
            """

            Title

            A bold word, code, gone, a
            link (http://a.b) and <T>.
            src/*.c, lib/*.c, __init__.py
            and 2 ** 3.

            1. an item that goes on for
               long enough to wrap
               • nested

                 ─── sh
                 ls

                 **not bold**
                 ───
               • second
            2. next

            │ quoted
            │
            │ • in a list

            name   │   n
            ───────┼────
            日本語 │   1
            b      │ 200

            ───
            ```
            code that is wider than the screen stays one line
            ───
            ──────────────────────────────
            The end.\
            """);
  }

  @Test
  void marksBecomeStyles() {
    assertThat(set(40, List.of("**a** *b* `c`")).get(1).toAnsi())
        .isEqualTo("\033[1ma\033[0m \033[3mb\033[0m \033[36mc\033[0m");
  }

  @Test
  void itIsSetTheSameHoweverItIsCutIntoDeltas() {
    String paragraph = "Some **bold words** and `a(b)`, 長い😀 &amp; \\* more. ".repeat(60).strip();
    String lines = "one line of many\n".repeat(30);
    String text = DOCUMENT + "\n" + paragraph + "\n\n- " + paragraph + "\n\n" + lines + DOCUMENT;
    List<String> whole = plain(30, List.of(text));

    assertThat(plain(30, List.of(text.split("(?<![\\ud800-\\udbff])", -1)))).isEqualTo(whole);
    for (int seed = 0; seed < 20; seed++) {
      assertThat(plain(30, pieces(text, new Random(seed), 40 * (1 + seed)))).isEqualTo(whole);
    }
  }

  @Test
  void noJumbleOfMarksLosesOrRepeatsAWord() {
    List<String> marks =
        List.of(
            " ",
            " ",
            " ",
            "\n",
            "\n",
            "\n\n",
            "\n- ",
            "\n  - ",
            "\n    ",
            "\n> ",
            "\n1. ",
            "\n```\n",
            "\n  ```\n",
            "\n# ",
            "\n---\n",
            "\n-\n",
            "**",
            "*",
            "`",
            "\\",
            "&amp;",
            "[",
            "]",
            "<",
            "> ",
            " and so on".repeat(30));
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<String> words = IntStream.range(0, 60).mapToObj(i -> "w" + i + "w").toList();
      String text =
          words.stream()
              .map(word -> word + marks.get(random.nextInt(marks.size())))
              .collect(joining());

      String shown = String.join("", plain(2_000, pieces(text, random, 60)));

      assertThat(Pattern.compile("w\\d+w").matcher(shown).results().map(MatchResult::group))
          .as(text)
          .isEqualTo(words);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"word ", "長い", "line\n", "- item\n", "\n  - in", "> quote\n", "`a` "})
  void littleOfAnEndlessBlockStaysOpen(String piece) {
    for (String opening : List.of("", "```\n", "- first\n")) {
      MarkdownStream stream = new MarkdownStream(Style.PLAIN, row -> {});
      stream.append(opening);
      for (int i = 0; i < 100; i++) {
        stream.append(piece.repeat(10));
        boolean oneLineOfCode = opening.startsWith("`") && !piece.contains("\n");
        assertThat(stream.unfinished(80)).hasSizeLessThan(oneLineOfCode ? 210 : 20);
      }
    }
  }

  @Test
  void aHugeTableOrLineOfCodeIsPrintedInPartsAndLosesNothing() {
    String text =
        "|a|b|\n|-|-|\n"
            + "|x|y|\n".repeat(6_000)
            + "\n```\n"
            + "z".repeat(40_000)
            + "\n```\n**end**";

    List<String> rows = plain(80, pieces(text, new Random(1), 4_000));

    assertThat(rows).filteredOn("x │ y"::equals).hasSize(6_000);
    assertThat(String.join("", rows).chars().filter(c -> c == 'z').count()).isEqualTo(40_000);
    assertThat(rows).endsWith("───", "end");
  }

  @Test
  void aTableWrapsItsCellsAndThenBecomesAList() {
    List<String> table =
        List.of("| key | what it does |\n|-|-|\n| Enter | sends the text that you typed |");

    assertThat(plain(24, table))
        .containsExactly(
            "",
            "key   │ what it does",
            "──────┼─────────────────",
            "Enter │ sends the text",
            "      │ that you typed");
    assertThat(plain(14, table)).startsWith("", "key: Enter", "what it does:");
  }

  @Test
  void controlCharactersStayTextEvenAsEntities() {
    String text = "\033[2J &#27;[2J &#x202e; [a](&#27;b)\n```&#27;\n\007\n```\n|&#7;|\n|-|";

    assertThat(String.join("\n", plain(80, List.of(text))))
        .contains("\\x1b[2J \\x1b[2J \\u202e a (\\x1bb)", "─── \\x1b", "\\x07")
        .doesNotContain("\033", "\007");
  }

  @Test
  void deepNestingNeitherOverflowsNorLeavesTheScreen() {
    assertThat(
            plain(
                40,
                List.of(
                    ">".repeat(5_000)
                        + " deep\n\n"
                        + "*a **b ".repeat(2_000)
                        + "c** d* ".repeat(2_000))))
        .allMatch(row -> row.length() <= 40)
        .anyMatch(row -> row.contains("deep"));
  }

  @Test
  void codeGoesOnAfterSomethingElseWasPrinted() {
    List<String> rows = new ArrayList<>();
    MarkdownStream stream =
        new MarkdownStream(Style.PLAIN, row -> rows.add(row.toString().strip()));
    stream.append("```\n**a**\n");
    stream.pause(40);
    stream.append("**b**\n```\n**c**");
    stream.pause(40);

    assertThat(rows).containsExactly("", "───", "**a**", "", "**b**", "───", "c");
  }
}
