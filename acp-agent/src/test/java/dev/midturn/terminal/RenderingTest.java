package dev.midturn.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class RenderingTest {
  private static List<String> set(int width, List<String> deltas) {
    List<String> rows = new ArrayList<>();
    Prose prose = new Prose(Style.PLAIN, row -> rows.add(row.toString().stripTrailing()));
    for (String delta : deltas) {
      prose.append(delta, width);
      assertThat(prose.unfinished(width)).allMatch(row -> row.columnLength() <= width + 1);
    }
    prose.pause(width);
    return rows;
  }

  @Test
  void markdownIsSetTheSameHoweverItIsCutIntoDeltas() {
    String text =
        "\nA **bold** word, **/*.c and 2 ** 3.\r\n\n\n- an item that goes on for long\n````\n```\n**code** that is wider than the screen\n````\n日本語の文には空白がありません。\n\n";
    List<String> expected =
        List.of(
            "",
            "A bold word, **/*.c",
            "and 2 ** 3.",
            "",
            "- an item that goes",
            "  on for long",
            "````",
            "```",
            "**code** that is wider than the screen",
            "````",
            "日本語の文には空白が",
            "ありません。");

    assertThat(set(20, List.of(text))).isEqualTo(expected);
    assertThat(set(20, List.of(text.split("", -1)))).isEqualTo(expected);
  }

  @Test
  void anEndlessLineLosesAndRepeatsNothing() {
    Random random = new Random(6);
    List<String> pieces = List.of("word ", "長い", "😀", "x".repeat(50), "`code` ", "  ");
    List<String> deltas =
        Stream.generate(() -> pieces.get(random.nextInt(pieces.size()))).limit(2_000).toList();

    assertThat(String.join("", set(30, deltas)).replace(" ", ""))
        .isEqualTo(String.join("", deltas).replace(" ", ""));
  }

  @Test
  void aDiffShowsEachChangeWithTwoLinesAroundIt() {
    String before = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n";
    Diff diff =
        Diff.of(
            new ToolCallContent.Diff(
                "/a",
                before,
                before
                    .replace("\n4\n", "\nfour\n")
                    .replace("\n6\n", "\n")
                    .replace("\n12\n", "\n12\nnew\n")));

    assertThat(diff.rows(40).map(row -> row.toString().strip()))
        .containsExactly(
            "2", "3", "- 4", "+ four", "5", "- 6", "7", "8", "⋮", "11", "12", "+ new", "13");
  }

  @Test
  void aChangeTooLargeToCompareIsShownAsARewriteOfThatPart() {
    Function<String, String> file = word -> "head\n" + (word + "\n").repeat(20_000) + "tail\n";
    Diff diff = Diff.of(new ToolCallContent.Diff("/a", file.apply("old"), file.apply("new")));

    assertThat(List.of(diff.count(Style.BAD), diff.count(Style.GOOD), diff.count(Style.FAINT)))
        .containsExactly(20_000L, 20_000L, 2L);
  }

  @Test
  void aCommandThatTheDialogCannotShowWholeIsPrintedWhole() {
    Call call = new Call("echo safe " + Character.toString(0x202e) + "; rm -r x", ToolKind.EXECUTE);

    assertThat(call.preview(80, 70)).isEmpty();
    assertThat(call.preview(20, 10))
        .extracting(AttributedString::toString)
        .containsExactly("? $ echo safe ", "  \\u202e; rm -r x");
  }
}
