package dev.midturn.it.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Wait;
import org.junit.jupiter.api.Test;

/** The terminal as a steering panel beside an editor. */
class JoiningIT extends AtTerminal {
  @Test
  void theTerminalJoinsAnEditorsSessionSteersItAndLeavesItRunning() {
    AcpSession editor = session();
    Call turn = editor.prompt("start");
    Exchange first = model.next().stream("Thinking it over");

    PseudoTerminal terminal = spawn(Midturn.onModel(stage, "--continue"));
    terminal.awaitText("You have joined");
    terminal.awaitText("Thinking it over");
    terminal.send("S1", PseudoTerminal.ENTER);
    Wait.until("the steer", () -> !new MidturnInbox(editor).pending().isEmpty());
    first.say("ok");
    Exchange second = model.next().stream("Steered");
    terminal.awaitText("Steered");
    terminal.close();

    assertThat(second.shape()).endsWith("user:S1");
    second.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
  }
}
