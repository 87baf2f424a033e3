package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.Served;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimingIT extends AtTerminal {
  @ParameterizedTest(name = "remote: {0}")
  @ValueSource(booleans = {false, true})
  void enterHoldsWhatHasNotStartedAndEnterAgainDoesNotWaitForTheCommand(boolean remote) {
    PseudoTerminal terminal = openOn(remote, "--approve", "all");
    Gate gate = stage.gate();
    startTurn(terminal)
        .call(
            ToolUse.of("run_command", "command", gate.command()),
            ToolUse.of("run_command", "command", "echo x > pushed"),
            ToolUse.of("write_file", "path", "a.txt", "content", "new"));
    gate.awaitEntered();

    terminal.send("do not push", ENTER);
    assertThat(terminal.awaitText("↳ steer: do not push · before the next change").text())
        .contains("enter steer now · esc stop, send 1 steer");
    terminal.press(ENTER);

    Exchange second = model.next();
    assertThat(second.shape()).endsWith("tool", "tool", "tool", "user:do not push");
    assertThat(terminal.awaitText("› do not push").text())
        .containsSubsequence("‖ $ echo x > pushed  held, not run", "a.txt  held, not run")
        .doesNotContain("✗");
    terminal.send("/jobs", ENTER);
    terminal.awaitText("Running for");
    terminal.send("/jobs stop all", ENTER);
    gate.awaitKilled();
    second.say("Not pushed.");
    Exchange third = model.next();
    assertThat(third.request().last().text()).contains("The user stopped it");
    third.say("Stopped.");
    terminal.awaitText("Ready");
    assertThat(stage.read("pushed") + stage.read("a.txt")).isEmpty();
  }

  @ParameterizedTest(name = "remote: {0}")
  @ValueSource(booleans = {false, true})
  void aMessageAtAQuestionWithdrawsIt(boolean remote) {
    PseudoTerminal terminal = openOn(remote, "--approve", "ask");
    startTurn(terminal).run("echo x > ran");
    terminal.awaitText("or type what to do instead");

    terminal.send("no, use make", ENTER);

    assertThat(model.next().shape()).endsWith("tool", "user:no, use make");
    assertThat(terminal.awaitText("› no, use make").text())
        .contains("‖ $ echo x > ran  held, not run")
        .doesNotContain("Allow?", "✗");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void aCommandThatRunsIsNotShownAsWaiting() {
    PseudoTerminal terminal = open("--approve", "all");

    terminal.send("!echo be''gun; sleep 600", ENTER);
    terminal.awaitText("begun");
    terminal.send("then this", ENTER);

    assertThat(terminal.awaitText("↳ steer: then this · after the ! command").text())
        .contains("enter steer · esc stop, send 1 steer")
        .doesNotContain("↳ follow-up");
  }

  @Test
  void overAWebSocketTheTimingIsTheUsersOwn() {
    int port = new Served(stage, "--approve", "all").port;
    PseudoTerminal terminal = connect("ws://127.0.0.1:" + port, "--steer-timing", "after-batch");
    terminal.awaitText("Ready");
    Exchange first = startTurn(terminal);

    terminal.send("later", ENTER);
    terminal.awaitText("↳ steer: later · after this step");
    first.run("echo x > ran");

    assertThat(model.next().shape()).endsWith("tool", "user:later");
    assertThat(stage.read("ran")).isEqualTo("x\n");
  }
}
