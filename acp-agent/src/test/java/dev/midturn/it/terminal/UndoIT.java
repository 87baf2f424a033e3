package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.CTRL_C;
import static dev.midturn.it.terminal.PseudoTerminal.DOWN;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.TAB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoIT extends AtTerminal {
  @ParameterizedTest(name = "remote: {0}")
  @ValueSource(booleans = {false, true})
  void undoHandsTheMessageBackAndRedoAndRewindFollow(boolean remote) {
    PseudoTerminal terminal = openOn(remote, "--approve", "all");
    write(terminal, "first");
    write(terminal, "second");

    terminal.enter("/diff turn");
    assertThat(terminal.awaitText("Turn 2 of 2 changed 1 file").text())
        .contains("1 - first", "1 + second");
    terminal.press("q");
    terminal.awaitText("Ready");
    terminal.enter("/undo");
    terminal.awaitText("  a.txt");
    terminal.awaitText("▸ All of it");
    assertThat(stage.read("a.txt")).isEqualTo("second");
    terminal.press(ENTER);
    terminal.awaitEditor("second");
    assertThat(stage.read("a.txt")).isEqualTo("first");
    terminal.press(CTRL_C);
    terminal.awaitEditor("");
    terminal.send("/redo", ENTER);
    terminal.awaitText("Redone");
    terminal.awaitText("Ready");
    assertThat(stage.read("a.txt")).isEqualTo("second");

    terminal.enter("/rewind");
    terminal.awaitText("▸ 2. second");
    terminal.press(DOWN + TAB);
    terminal.awaitEditor("first");
    terminal.send(" again", ENTER);
    assertThat(model.next().shape()).containsExactly("user:first again");
    assertThat(stage.read("a.txt")).isEqualTo("second");
  }

  @Test
  void rewindTakesANumberAndNeedsAnIdleSession() {
    PseudoTerminal terminal = open("--approve", "all");
    terminal.send("/undo", ENTER);
    terminal.awaitText("There is nothing to undo");
    write(terminal, "first");
    Exchange running = startTurn(terminal);

    terminal.enter("/rewind 1 --all");
    terminal.awaitText("a turn is running");
    running.say(".");
    terminal.awaitText("Ready");
    terminal.press(ENTER);

    terminal.awaitEditor("first");
    assertThat(stage.workspace().resolve("a.txt")).doesNotExist();
  }

  private void write(PseudoTerminal terminal, String text) {
    terminal.send(text, ENTER);
    model.next().run("printf " + text + " > a.txt");
    model.next().say("Wrote " + text);
    terminal.awaitText("Wrote " + text);
    terminal.awaitText("Ready");
  }
}
