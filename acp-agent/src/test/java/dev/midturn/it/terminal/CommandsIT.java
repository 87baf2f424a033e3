package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.CTRL_D;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandsIT extends AtTerminal {
  @Test
  void optionsAreChosenFromTheSessionsOwnAndGoWithItIntoANewOne() {
    configure(
        "[openai/other]\nbase-url = " + model.url() + "\ninput-price = 1\noutput-price = 2\n");
    PseudoTerminal terminal = open();
    terminal.enter("/model oth");
    terminal.awaitText("▸ openai/other");
    terminal.press(ENTER);
    terminal.awaitText("Model: openai/other");
    terminal.send("/effort high", ENTER);
    terminal.send("/approve none", ENTER);
    terminal.send("old", ENTER);
    model.next().usage(1_000, 250_000).say("One.");
    terminal.awaitText("$0.50");
    terminal.awaitText("Ready");

    terminal.send("/new", ENTER);
    terminal.send("fresh", ENTER);

    Exchange next = model.next();
    assertThat(next.shape()).containsExactly("user:fresh");
    assertThat(next.request().body().get("model").text()).isEqualTo("other");
    assertThat(terminal.awaitText("Working").text())
        .containsSubsequence("New session", "other · high effort · approve none")
        .doesNotContain("$0.50");
  }

  @Test
  void whatCannotBeDoneStaysInTheEditorAndReachesNoModel() {
    PseudoTerminal terminal = open();
    startTurn(terminal);
    Map.of(
            "/stauts", "Did you mean /status?",
            "/approve maybe", "maybe is not one of: ",
            "/new", "a turn is running",
            "/diff all", "/diff takes session, turn")
        .forEach(
            (typed, reason) -> {
              terminal.enter(typed);
              assertThat(terminal.awaitText(reason).editor()).isEqualTo(typed);
              terminal.press("\025"); // Ctrl+U
              terminal.awaitEditor("");
            });

    assertThat(terminal.awaitText("Working").text()).doesNotContain("↳");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void continuePassesOverAHeadlessSessionUntilItIsResumed() {
    PseudoTerminal first = open();
    startTurn(first).say(".");
    first.awaitText("Ready");
    first.press(CTRL_D);
    assertThat(first.awaitRestored()).isZero();
    Child script = stage.spawn(Midturn.onModel(stage, "-p", "nightly job"));
    model.next().say("Ran it.");
    assertThat(script.awaitEnd()).isZero();

    PseudoTerminal terminal = open("--continue");
    assertThat(terminal.awaitText("› start").text()).doesNotContain("nightly");
    terminal.enter("/resume job night");
    terminal.awaitText("▸ nightly job  just now · headless");
    terminal.press(ENTER);
    terminal.awaitText("Ran it.");
    terminal.send("more", ENTER);

    assertThat(model.next().shape()).containsExactly("user:nightly job", "assistant", "user:more");
    terminal.press(CTRL_D);
    assertThat(terminal.awaitRestored()).isZero();
    open("--continue").awaitText("› more");
  }

  @Test
  void aSessionThatCannotBeReopenedLeavesThisOneAsItWas() {
    AcpSession other = session();
    other.call("session/set_title", "title", "soon gone").result();
    PseudoTerminal terminal = open();
    terminal.enter("/resume");
    terminal.awaitText("▸ soon gone");
    other.call("session/delete").result();

    terminal.press(ENTER);

    terminal.awaitText("Unknown session");
    terminal.send("here", ENTER);
    assertThat(model.next().shape()).containsExactly("user:here");
  }
}
