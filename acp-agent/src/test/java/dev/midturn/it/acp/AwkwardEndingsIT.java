package dev.midturn.it.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Stopping when a command, a client or the store does not help. */
class AwkwardEndingsIT extends BlackBox {
  @Test
  void cancelEndsACommandThatIgnoresSignals() {
    AcpSession session = session();
    Gate gate = stage.gate();
    Call turn = session.prompt("start");
    model.next().run("trap '' TERM HUP INT; " + gate.command());
    gate.awaitEntered();

    session.cancel();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    gate.awaitKilled();
  }

  @Test
  void anInterruptWhoseBacklogIsClearedInTimeIsACancel() {
    AcpSession session = session();
    for (int round = 0; round < 20; round++) {
      Call turn = session.prompt("start " + round);
      model.next();
      String text = new MidturnInbox(session).steer("S" + round).text();

      session.call("_midturn/session/interrupt", "continueQueued", true);
      if (new MidturnInbox(session).clear().get("steering").items().isEmpty()) {
        Exchange continued = model.next();
        assertThat(continued.request().last().text()).isEqualTo(text);
        continued.say("done");
        assertThat(turn.stopReason()).isEqualTo("end_turn");
      } else {
        assertThat(turn.stopReason()).isEqualTo("cancelled");
        assertThat(model.lastRequest().delivered(text)).isEmpty();
      }
    }
  }

  @Test
  void requestsJustBeforeTheEndOfInputAreAllAnswered() {
    AcpSession session = session();
    session.client().holdQuestions();
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    model.next().run("echo x > ran");
    session.client().nextQuestion();

    Call submit = inbox.send(inbox.draft("S1"));
    Call queued = inbox.prompt("F1", "followUp");
    session.client().process().closeInput();

    assertThat(inbox.fate(submit)).isEqualTo(Fate.ACCEPTED);
    assertThat(List.of(turn.stopReason(), queued.stopReason())).containsOnly("cancelled");
    assertThat(session.client().process().awaitExit()).isZero();
    assertThat(new MidturnInbox(agent().load(session.id())).pending()).containsExactly("S1", "F1");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void sigtermEndsAnAgentWhoseClientHasStoppedReading() {
    AcpSession session = session();
    Child agent = session.client().process();
    session.prompt("start");
    Exchange first = model.next();
    new MidturnInbox(session).steer("S1");
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    agent
        .out()
        .follow(
            line -> {
              if (line.text().contains("flood")) {
                stalled.complete(null);
                released.join();
              }
            });
    try {
      CompletableFuture.runAsync(() -> first.stream("flood".repeat(20), 20_000));
      Wait.of("the client to stall", stalled);
      agent.terminate();
      Wait.until("the agent to exit", () -> !agent.handle().isAlive());
    } finally {
      released.complete(null);
    }
    agent.awaitEnd();

    assertThat(new MidturnInbox(agent().load(session.id())).pending()).containsExactly("S1");
  }

  @Test
  void anIdleShellCommandKilledHalfwayIsReportedAndNotRunAgain() {
    AcpSession session = session();
    Gate gate = stage.gate();
    session.prompt("!echo x >> f; " + gate.command());
    gate.awaitEntered();
    stage.crash();

    AcpSession loaded = agent().load(session.id());
    model.agree();
    loaded.ask("/queue resume");

    assertThat(loaded.said()).containsIgnoringCase("interrupt");
    assertThat(stage.read("f")).isEqualTo("x\n");
  }

  @Test
  void aClientThatHasStoppedReadingCanStillEndACommand() {
    AcpSession session = session("--approve", "all");
    Gate gate = stage.gate();
    CompletableFuture<Void> released = new CompletableFuture<>();
    session
        .client()
        .process()
        .out()
        .follow(
            line -> {
              if (line.text().contains("flood")) {
                released.join();
              }
            });
    Call turn = session.prompt("start");
    try {
      model.next().stream("flood".repeat(200), 2_000).run(gate.command());
      gate.awaitEntered();
      session.call("no/such/method");
      session.call(MidturnInbox.SUBMIT, "prompt", Blocks.text("S1"));
      session.cancel();
      gate.awaitKilled();
    } finally {
      released.complete(null);
    }

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(session.said())
        .startsWith("flood".repeat(200 * 2_000))
        .contains("1 input is parked");
  }
}
