package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ALT_ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ALT_UP;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_C;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_D;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_G;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ESCAPE;
import static dev.midturn.it.terminal.PseudoTerminal.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import org.junit.jupiter.api.Test;

class KeysIT extends AtTerminal {
  @Test
  void enterSteersAndCtrlGFollowsUpWhileTextStreams() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    terminal.send("later", CTRL_G);
    terminal.type("go");
    first.stream(" and streaming on");
    terminal.awaitText("and streaming on");
    terminal.send(" left", ENTER);
    assertThat(terminal.awaitText("↳ steer: go left").lines())
        .contains("↳ follow-up: later · when the task is done")
        .doesNotContain("› go left", "› later");

    first.call(ToolUse.of("list_files"));
    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:go left");
    assertThat(terminal.awaitGone("↳ steer").lines())
        .contains("↳ follow-up: later · when the task is done");
    second.say("Went left.");
    model.next().say("Did the rest.");
    assertThat(terminal.awaitText("Ready").lines())
        .containsSubsequence(
            "› start",
            "Thinking it over and streaming on",
            "› go left",
            "Went left.",
            "› later",
            "Did the rest.")
        .containsOnlyOnce("› start", "› go left", "› later");
  }

  @Test
  void theEditorClearsOnlyOnceTheInputIsAccepted() {
    PseudoTerminal terminal = open("--max-pending", "1");
    Exchange first = startTurn(terminal);
    terminal.send("one", ENTER);
    terminal.type("two");
    terminal.press(ENTER);
    assertThat(terminal.awaitText("Not sent: ").editor()).isEqualTo("two");

    first.say(".");
    Exchange second = model.next();
    terminal.awaitGone("↳ steer: one");
    terminal.press(ENTER);
    assertThat(terminal.awaitEditor("").text()).doesNotContain("Not sent");
    second.say("ok");
    assertThat(model.next().request().delivered("one", "two")).containsExactly("one", "two");
  }

  @Test
  void newlineKeysAndPastedNewlinesSendNothing() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    String kittyShiftEnter = "\033[13;2u";
    String xtermShiftEnter = "\033[27;2;13~";
    terminal.press("a" + ALT_ENTER + "b" + kittyShiftEnter + "c" + xtermShiftEnter);
    terminal.awaitEditor("a\nb\nc\n");
    terminal.press("\033[200~marked\r\033[201~");
    terminal.awaitEditor("a\nb\nc\nmarked\n");
    terminal.press("not\rmarked\r");
    assertThat(terminal.awaitEditor("a\nb\nc\nmarked\nnot\nmarked\n").text()).doesNotContain("↳");

    terminal.send("end", ENTER);
    first.say(".");
    assertThat(model.next().shape())
        .containsExactly("user:start", "assistant", "user:a\nb\nc\nmarked\nnot\nmarked\nend");
  }

  @Test
  void escapeSendsWhatIsQueuedThenJustStopsAndNeverSendsTheDraft() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    terminal.send("queued", CTRL_G);
    terminal.type("draft");
    terminal.press(ESCAPE);
    first.awaitHangUp();
    Exchange second = model.next();
    assertThat(second.shape()).endsWith("user:queued");
    terminal.awaitText("› queued");

    terminal.press(ESCAPE);
    second.awaitHangUp();
    assertThat(terminal.awaitText("Stopped.").editor()).isEqualTo("draft");
    assertThat(model.requests())
        .hasSize(2)
        .noneMatch(request -> request.allText().contains("draft"));
  }

  @Test
  void withRestoreEscapeReturnsTheQueuedTextAndStops() {
    PseudoTerminal terminal = open("--escape", "restore");
    Exchange first = startTurn(terminal);
    terminal.send("one", CTRL_G);
    terminal.send("two", ENTER);
    terminal.type("draft");
    terminal.press(ESCAPE);
    first.awaitHangUp();

    PseudoTerminal.View stopped = terminal.awaitText("Stopped.");
    assertThat(stopped.editor()).isEqualTo("one\ntwo\ndraft");
    assertThat(stopped.text()).doesNotContain("↳", "parked");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void altUpTakesTheQueuedTextBackAndTheTurnGoesOn() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    terminal.send("one", ENTER);
    terminal.send("two", CTRL_G);
    terminal.press(ALT_UP);
    terminal.awaitEditor("one\ntwo");
    terminal.awaitGone("↳");

    first.say(" to the end");
    assertThat(terminal.awaitText("Ready").text()).contains("Thinking it over to the end");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void ctrlCStopsThenClearsThenQuits() {
    PseudoTerminal terminal = open();
    startTurn(terminal);
    terminal.send("queued", ENTER);
    terminal.type("draft");
    terminal.press(CTRL_C);
    assertThat(terminal.awaitText("Stopped.").text()).contains("↳ parked: queued", "› draft");

    terminal.press(CTRL_D); // With text in the editor, it only deletes.
    terminal.press(CTRL_C);
    terminal.awaitEditor("");
    terminal.press(UP);
    terminal.awaitEditor("draft");
    terminal.press(CTRL_C + CTRL_C);
    terminal.awaitText("ctrl+c again to quit");
    terminal.press(CTRL_C);
    assertThat(terminal.awaitRestored()).isZero();
  }

  @Test
  void commandsFollowTheInputRulesDuringATurn() {
    PseudoTerminal terminal = open("--approve", "all");
    Exchange first = startTurn(terminal);
    terminal.send("!echo ran-$((6*7))", ENTER);
    terminal.awaitText("↳ follow-up: !echo");
    terminal.send("/status", ENTER);
    terminal.awaitText("Turn: running");
    terminal.type("/compact");
    terminal.press(ENTER);
    assertThat(terminal.awaitText("Not sent: A turn is running").editor()).isEqualTo("/compact");

    first.say(".");
    assertThat(terminal.awaitText("Ready").lines()).contains("  ran-42");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void duringCompactionEnterKeepsTheDraft() {
    PseudoTerminal terminal = open();
    startTurn(terminal).say(".");
    terminal.awaitText("Ready");
    terminal.send("/compact", ENTER);
    Exchange summary = model.next();
    terminal.type("next");
    terminal.press(ENTER);
    assertThat(terminal.awaitText("being compacted").editor()).isEqualTo("next");

    summary.say("A summary.");
    assertThat(terminal.awaitText("Ready").editor()).isEqualTo("next");
    assertThat(model.requests()).hasSize(2);
  }
}
