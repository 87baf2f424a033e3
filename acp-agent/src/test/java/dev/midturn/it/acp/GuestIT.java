package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.Test;

/** Clients of a session that another process owns (J1 to J6). */
class GuestIT extends BlackBox {
  @Test
  void aGuestSeesTheHistoryTheResponseSoFarAndTheQueueEachOnce() {
    AcpSession owner = session();
    owner.prompt("start");
    Exchange first = model.next().stream("one ");
    owner.awaitUpdate("agent_message_chunk", "one ");
    new MidturnInbox(owner).steer("S1");

    AcpSession guest = agent().join(owner.id());
    assertThat(new MidturnInbox(guest).pending()).containsExactly("S1");
    first.say("two");
    model.next().say("three");

    guest.awaitUpdate("agent_message_chunk", "three");
    assertThat(guest.echoes()).containsExactly("start", "S1");
    assertThat(guest.said())
        .containsOnlyOnce("one ")
        .containsOnlyOnce("two")
        .contains("You have joined");
  }

  @Test
  void aGuestSteersEditsAndDrops() {
    AcpSession owner = session();
    Call turn = owner.prompt("start");
    Exchange first = model.next();
    MidturnInbox inbox = new MidturnInbox(agent().join(owner.id()));

    inbox.edit(inbox.receipt(inbox.steer("typo")), "prompt", Blocks.text("S1")).result();
    inbox.drop(inbox.steer("unwanted")).result();
    first.say("ok");

    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:S1");
    second.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(owner.echoes()).containsExactly("S1");
  }

  @Test
  void aGuestsPromptStartsATurnInTheOwner() {
    AcpSession owner = session();
    AcpSession guest = agent().join(owner.id());
    Gate gate = stage.gate();

    Call turn = guest.prompt("from the guest");
    model.next().run(gate.command());
    gate.awaitEntered();
    assertThat(gate.isRunBy(owner.client().process())).isTrue();
    gate.open();
    model.next().say("done");

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(guest.saidDuring(turn)).endsWith("done");
    owner.awaitUpdate("user_message_chunk", "from the guest");
  }

  @Test
  void aGuestCancels() {
    AcpSession owner = session();
    Call turn = owner.prompt("start");
    model.next();

    agent().join(owner.id()).cancel();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
  }

  @Test
  void theFirstAnswerWinsAndTheQuestionIsWithdrawnElsewhere() {
    AcpSession owner = session();
    owner.client().holdQuestions();
    Call turn = owner.prompt("start");
    model.next().run("echo once >> ran");
    Question owners = owner.client().nextQuestion();
    assertThat(standing(owner).get("state").text()).isEqualTo("waiting");
    assertThat(midturn("sessions").output()).contains("waiting");
    AcpClient guest = agent();
    guest.holdQuestions();
    guest.join(owner.id());

    guest.nextQuestion().allow();
    owner.client().frames().await("the withdrawal", frame -> frame.is("$/cancel_request"));
    model.next().run("echo second >> ran");
    Question second = guest.nextQuestion();
    owners.allow();
    second.reject();
    model.next().say("done");

    turn.result();
    assertThat(stage.read("ran")).isEqualTo("once\n");
  }

  @Test
  void aGuestsLeavingChangesNothing() {
    AcpSession owner = session();
    Call turn = owner.prompt("start");
    Exchange first = model.next();
    AcpSession guest = agent().join(owner.id());
    new MidturnInbox(guest).steer("S1");

    guest.call("session/close").result();
    guest.client().process().closeInput();
    guest.client().process().awaitEnd();

    first.say("ok");
    Exchange second = model.next();
    assertThat(second.shape()).endsWith("user:S1");
    second.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
  }

  @Test
  void whenTheOwnerIsKilledAGuestIsToldAndItsNextPromptTakesOver() {
    AcpSession owner = session();
    owner.prompt("start");
    model.next();
    AcpSession guest = agent().join(owner.id());
    MidturnInbox inbox = new MidturnInbox(guest);
    Input steer = inbox.steer("S1");

    owner.client().process().kill();
    guest.awaitUpdate("agent_message_chunk", "takes");
    assertThat(standing(guest).get("owned").is(false)).isTrue();
    Call turn = guest.prompt("mine now");
    Exchange next = model.next();

    assertThat(next.shape()).startsWith("user:start").endsWith("user:mine now");
    assertThat(inbox.receipt(steer).get("parked").is(true)).isTrue();
    next.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(standing(guest).get("owned").is(true)).isTrue();
  }

  @Test
  void aGuestCannotDeleteTheSession() {
    AcpSession guest = agent().join(session().id());

    assertRefused(guest.call("session/delete"), -32600, "session_in_use");
  }

  @Test
  void theNotifyCommandHearsOfQuestionsAndEndsWithTheFactsAsText() {
    configure(
        "notify = echo \"$MIDTURN_EVENT $MIDTURN_SESSION $MIDTURN_MESSAGE\" >> \"$MIDTURN_WORKSPACE/notified\"");
    AcpSession session = session();
    session.client().holdQuestions();
    session.prompt("start");

    model.next().run("echo $(touch ran)");
    Wait.until("the first notification", () -> stage.read("notified").endsWith("\n"));
    session.client().nextQuestion().reject();
    model.next().say("done");

    Wait.until("the second notification", () -> stage.read("notified").lines().count() == 2);
    assertThat(stage.read("notified").lines())
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("question " + session.id()).contains("$(touch ran)"),
            line -> assertThat(line).startsWith("turn_end " + session.id()));
    assertThat(stage.workspace().resolve("ran")).doesNotExist();
  }

  private static Node standing(AcpSession session) {
    return session
        .client()
        .request("session/list", Node.object())
        .result()
        .get("sessions")
        .items()
        .get(0)
        .get("_meta", "midturn");
  }
}
