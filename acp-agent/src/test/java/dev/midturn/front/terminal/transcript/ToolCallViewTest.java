package dev.midturn.front.terminal.transcript;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import java.util.List;
import java.util.function.Function;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class ToolCallViewTest {
  @Test
  void aDiffShowsEachChangeWithTwoLinesAroundIt() {
    String before = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n";
    DiffView diff =
        DiffView.of(
            new ToolCallContent.Diff(
                "/a",
                before,
                before
                    .replace("\n4\n", "\nfour\n")
                    .replace("\n6\n", "\n")
                    .replace("\n12\n", "\n12\nnew\n")));

    assertThat(diff.rows(40).map(row -> row.toString().strip()))
        .containsExactly(
            "2   2",
            "3   3",
            "4 - 4",
            "4 + four",
            "5   5",
            "6 - 6",
            "6   7",
            "7   8",
            "⋮",
            "10   11",
            "11   12",
            "12 + new",
            "13   13");
  }

  @Test
  void aChangeTooLargeToCompareIsShownAsARewriteOfThatPart() {
    Function<String, String> file = word -> "head\n" + (word + "\n").repeat(20_000) + "tail\n";
    DiffView diff =
        DiffView.of(new ToolCallContent.Diff("/a", file.apply("old"), file.apply("new")));

    assertThat(List.of(diff.count(Style.BAD), diff.count(Style.GOOD), diff.count(Style.FAINT)))
        .containsExactly(20_000L, 20_000L, 2L);
  }

  @Test
  void twoChangesFarApartAreNotShownAsARewriteOfAllBetweenThem() {
    Function<String, String> file = word -> word + "\n" + "same\n".repeat(20_000) + word + "\n";

    DiffView diff =
        DiffView.of(new ToolCallContent.Diff("/a", file.apply("old"), file.apply("new")));

    assertThat(List.of(diff.count(Style.BAD), diff.count(Style.GOOD))).containsExactly(2L, 2L);
  }

  @Test
  void aRowIsHeldWhenTheAgentSaysSoAndNotBecauseOfItsCommand() {
    ToolCallView call = new ToolCallView("Held: ; git push", ToolKind.EXECUTE);

    call.update("Held: ; git push", ToolStatus.PENDING, null);
    assertThat(call.isFinished()).isFalse();

    call.update(
        new SessionUpdate.ToolCallUpdate(
            new ToolCallId("c"),
            "Held: Held: ; git push",
            null,
            ToolStatus.PENDING,
            null,
            null,
            null,
            new SessionUpdate.RowMeta(new SessionUpdate.RowState(true, null, null, null))));
    assertThat(call.isFinished()).isTrue();
    assertThat(call.finished(false, 80))
        .extracting(AttributedString::toString)
        .containsExactly("‖ $ Held: ; git push  held, not run");
  }

  @Test
  void aCommandThatTheDialogCannotShowWholeIsPrintedWhole() {
    ToolCallView call =
        new ToolCallView("echo safe " + Character.toString(0x202e) + "; rm -r x", ToolKind.EXECUTE);

    assertThat(call.preview(80, 70)).isEmpty();
    assertThat(call.preview(20, 10))
        .extracting(AttributedString::toString)
        .containsExactly("? $ echo safe ", "  \\u202e; rm -r x");
  }
}
