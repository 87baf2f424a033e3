package dev.midturn.it.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChildAgentsScreenIT extends AtTerminal {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTreeIsWatchedAnsweredReadSteeredAndStopped(boolean remote) {
    Agents agents = new Agents(model);
    PseudoTerminal terminal = openOn(remote);
    terminal.send("start", PseudoTerminal.ENTER);
    agents.delegate(agents.next("start"), "parser");
    agents.delegate(agents.next("parser"), "tests");

    agents.next("tests").stream("I will run them.").run("echo ran > ran");
    terminal.awaitText("Allow? Agent “tests”: $ echo ran > ran");
    terminal.awaitText("▸ 1 Allow");
    terminal.press(PseudoTerminal.ENTER);
    Exchange working = agents.next("tests");
    terminal.awaitText("  2 tests · Waiting for the model · 15 tokens");

    terminal.enter("/agents");
    terminal.awaitText("tab steer");
    terminal.press(PseudoTerminal.DOWN + PseudoTerminal.ENTER);
    terminal.awaitText("I will run them.");
    working.stream("One is slow.\n\n");
    terminal.awaitText("One is slow.");
    terminal.press("q");
    terminal.awaitText("1 parser · Waiting for its agents");

    terminal.send("/agents steer 2 only that one", PseudoTerminal.ENTER);
    terminal.awaitText("1 unread");
    working.say("ok");
    Exchange steered = agents.next("tests");
    assertThat(steered.request().last().text()).isEqualTo("only that one");

    terminal.send("/agents stop 1", PseudoTerminal.ENTER);
    steered.awaitHangUp();
    agents.next("start").say("Both were stopped.");
    terminal.awaitText("Ready");
    terminal.enter("/agents steer 2 too late");
    terminal.awaitText("no agent 2 is at work");
  }
}
