package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.CTRL_O;
import static dev.midturn.it.terminal.PseudoTerminal.DOWN;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ESCAPE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ToolUse;
import org.junit.jupiter.api.Test;

class PermissionDialogIT extends AtTerminal {
  private static final String READY = "▸ 1 Allow";

  @Test
  void ctrlOSwitchesAndNothingInTheEditorApproves() {
    PseudoTerminal terminal = open("--steer-timing", "after-batch");
    startTurn(terminal).run("echo x > ran");
    terminal.awaitText(READY);
    terminal.press(CTRL_O);
    terminal.awaitText("ctrl+o answer");
    terminal.press(ENTER + CTRL_O + CTRL_O);
    terminal.send("1", ENTER);
    terminal.send("allow", ENTER);
    assertThat(terminal.awaitText("↳ steer: allow").text()).contains("Allow? $ echo x > ran");
    assertThat(stage.read("ran")).isEmpty();

    terminal.press(CTRL_O);
    terminal.awaitText(READY);
    terminal.press(ENTER);
    assertThat(model.next().shape()).endsWith("tool", "user:1", "user:allow");
    assertThat(stage.read("ran")).isEqualTo("x\n");
  }

  @Test
  void aQuestionLeavesTheFocusWithADraftThatIsBeingTyped() {
    PseudoTerminal terminal = open("--steer-timing", "after-batch");
    Exchange first = startTurn(terminal);
    terminal.type("step");
    first.run("echo x > ran");
    terminal.awaitText("Allow?");
    terminal.send("1", ENTER);
    terminal.awaitText("↳ steer: step1");

    terminal.press(CTRL_O);
    terminal.awaitText(READY);
    terminal.press(DOWN + DOWN + ENTER);
    assertThat(model.next().request().texts(ModelRequest.Role.TOOL))
        .singleElement()
        .asString()
        .startsWith("Denied");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void keysTypedJustBeforeTheQuestionAppearsDoNotAnswerIt() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    // Stopped, the client finds the keys and the question both waiting, whichever it takes first.
    terminal.signal("STOP");
    first.run("echo x > ran");
    terminal.press(ENTER + CTRL_O + CTRL_O + "1");
    terminal.signal("CONT");
    terminal.awaitText("Allow?");
    terminal.awaitEditor("1");

    terminal.press(CTRL_O);
    terminal.awaitText(READY);
    terminal.press(ESCAPE);
    assertThat(terminal.awaitText("Stopped.").text()).doesNotContain("Allow?");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void escapeInTheEditorClearsTheDraftAndKeepsTheFocusAndTheQuestion() {
    PseudoTerminal terminal = open();
    startTurn(terminal).run("echo x > ran");
    terminal.awaitText(READY);
    assertThat(terminal.written()).contains("\007\033]2;● Needs you · midturn · start\007");
    terminal.type("second thoughts");

    terminal.press(ESCAPE);
    terminal.awaitEditor("");
    String kittyEscape = "\033[27u"; // A plain one before Up would be Alt+Up.
    terminal.press(kittyEscape + PseudoTerminal.UP);

    assertThat(terminal.awaitEditor("second thoughts").text()).contains("Allow?", "ctrl+o answer");
    terminal.press(CTRL_O);
    terminal.awaitText(READY);
    terminal.press(ENTER);
    model.next();
    assertThat(stage.read("ran")).isEqualTo("x\n");
  }

  @Test
  void keysForAListDoNotAnswerAQuestionThatComesMeanwhile() {
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    terminal.press(PseudoTerminal.CTRL_R);
    terminal.awaitText("▸ start");
    first.run("echo x > ran");
    terminal.awaitText("Allow?");

    terminal.press(ENTER);

    assertThat(terminal.awaitEditor("start").text()).contains("Allow?", "ctrl+o answer");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void anEditIsShownAsAColouredDiffBeforeItIsApproved() {
    stage.write("a.txt", "keep\nold\n");
    PseudoTerminal terminal = open();
    startTurn(terminal)
        .call(ToolUse.of("edit_file", "path", "a.txt", "old_text", "old", "new_text", "new"));
    assertThat(terminal.awaitText(READY).lines())
        .containsSequence("  1   keep", "  2 - old", "  2 + new");
    assertThat(terminal.written()).contains("31m- old", "32m+ new");

    terminal.press("1" + ENTER);
    terminal.awaitText("✓ Edit a.txt  +1 -1");
    assertThat(stage.read("a.txt")).isEqualTo("keep\nnew\n");
  }

  @Test
  void aSentenceThatStartsWithAnOptionsNumberIsASteerAndNoAnswer() {
    PseudoTerminal terminal = open("--steer-timing", "after-batch");
    startTurn(terminal).run("echo x > ran");
    terminal.awaitText(READY);

    terminal.press("2");
    terminal.awaitText("▸ 2 ");
    terminal.press(" more points" + ENTER);

    assertThat(terminal.awaitText("↳ steer: 2 more points").text()).contains("Allow?");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void aYesInWordsIsNotSentAndTheHintSaysHowToAnswer() {
    PseudoTerminal terminal = open();
    startTurn(terminal).run("echo x > ran");
    terminal.awaitText(READY);

    terminal.send("y", ENTER);
    terminal.awaitText("press an option's number");
    terminal.awaitText(READY);
    terminal.press(ENTER);

    assertThat(model.next().shape()).endsWith("assistant", "tool");
    assertThat(stage.read("ran")).isEqualTo("x\n");
  }
}
