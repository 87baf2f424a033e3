package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.CTRL_C;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_G;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_Q;
import static dev.midturn.it.terminal.PseudoTerminal.DELETE;
import static dev.midturn.it.terminal.PseudoTerminal.DOWN;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ESCAPE;
import static dev.midturn.it.terminal.PseudoTerminal.LEFT;
import static dev.midturn.it.terminal.PseudoTerminal.TAB;
import static dev.midturn.it.terminal.PseudoTerminal.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueuePickerIT extends AtTerminal {
  @ParameterizedTest(name = "remote: {0}")
  @ValueSource(booleans = {false, true})
  void whatWaitsIsEditedMovedRetimedAndDropped(boolean remote) {
    PseudoTerminal terminal = openOn(remote);
    Exchange first = startTurn(terminal);
    terminal.send("one", ENTER);
    terminal.send("two", ENTER);
    terminal.send("three", CTRL_G);
    terminal.send("four", CTRL_G);
    terminal.awaitText("↳ follow-up: four");
    terminal.type("draft");

    terminal.press(CTRL_Q + ENTER);
    terminal.awaitEditor("one");
    terminal.type(" more");
    terminal.press(ENTER);
    terminal.awaitEditor("draft");
    terminal.awaitText("↳ steer: one more");
    terminal.press(CTRL_Q + DOWN + DELETE + DELETE);
    terminal.awaitText("Dropped: two");
    terminal.press(DOWN + DOWN + LEFT + LEFT + TAB);
    terminal.awaitText("▸ When the task is done");
    terminal.press(UP + UP + ENTER);
    terminal.awaitText("↳ steer: four · before the next change");
    first.say(".");

    Exchange second = model.next();
    assertThat(second.shape())
        .containsExactly("user:start", "assistant", "user:four", "user:one more");
    second.say(".");
    assertThat(model.next().shape()).endsWith("user:three");
  }

  @ParameterizedTest(name = "remote: {0}")
  @ValueSource(booleans = {false, true})
  void anEditThatComesTooLateIsHandedBackWithTheDraft(boolean remote) {
    PseudoTerminal terminal = openOn(remote);
    Exchange first = startTurn(terminal);
    terminal.send("old", ENTER);
    terminal.awaitText("↳ steer: old");
    terminal.type("draft");
    terminal.press(CTRL_Q + ENTER);
    terminal.awaitText("↳ editing: old");
    terminal.type(" and new");
    first.say(".");
    Exchange second = model.next();

    terminal.press(ENTER);

    assertThat(terminal.awaitText("Too late: the old text was delivered").editor())
        .isEqualTo("old and new\ndraft");
    terminal.press(ENTER);
    terminal.awaitText("↳ steer: old and new");
    second.say(".");
    assertThat(model.next().shape()).endsWith("user:old", "assistant", "user:old and new\ndraft");
  }

  @Test
  void escapeKeepsTheOldTextAndAnEditOutlivesAStop() {
    PseudoTerminal terminal = open();
    startTurn(terminal);
    terminal.send("old", ENTER);
    terminal.awaitText("↳ steer: old");
    terminal.enter("/queue");
    terminal.awaitText("▸ old");
    terminal.press(ENTER);
    terminal.awaitEditor("old");
    terminal.type(" regretted");
    terminal.press(ESCAPE);
    assertThat(terminal.awaitEditor("").text()).contains("↳ steer: old ·", "Working");

    terminal.press(CTRL_Q + ENTER);
    terminal.awaitEditor("old");
    terminal.type(" and new");
    terminal.press(CTRL_C);
    terminal.awaitText("Stopped.");
    terminal.press(ENTER);
    terminal.awaitText("↳ parked: old and new · on /queue resume");
    terminal.send("/queue resume", ENTER);

    assertThat(model.next().shape()).endsWith("user:old and new");
  }
}
