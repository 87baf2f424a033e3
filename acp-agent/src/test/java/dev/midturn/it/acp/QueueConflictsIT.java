package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.inbox.TansrInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each queue conflict has its reason, in both dialects that have a queue. */
class QueueConflictsIT extends BlackBox {
  @ParameterizedTest
  @EnumSource(names = {"ZCODER", "MIDTURN"})
  void eachConflictGivesItsReason(Dialect dialect) {
    AcpSession session = session("--max-pending", "2", "--max-receipts", "3");
    QueueInbox inbox = (QueueInbox) dialect.inbox(session);
    session.prompt("start");
    Exchange first = model.next();
    Gate gate = stage.gate();
    Input steer = inbox.steer("S1");
    Input command = inbox.followUp("!" + gate.command());

    assertRefused(inbox.send(steer.withText("other")), -32000, "input_conflict");
    assertRefused(
        inbox.send(inbox.draft("x").withTarget(Node.parse("\"1_1\""))), -32000, "turn_closed");
    assertRefused(inbox.drop(inbox.draft("never sent")), -32000, "unknown_input");
    Call full = inbox.send(inbox.draft("third"));
    assertRefused(full, -32000, "queue_full");
    assertThat(full.error().get("message").text())
        .contains("2")
        .containsAnyOf("drop", "clear", "--max-pending");

    first.say("ok");
    model.next().say("ok");
    gate.awaitEntered();
    assertRefused(inbox.drop(steer), -32000, "already_consumed");
    assertRefused(inbox.drop(command), -32000, "already_started");
    inbox.drop(inbox.steer("third")).result();
    Call spent = inbox.send(inbox.draft("fourth"));
    if (dialect == Dialect.MIDTURN) {
      assertThat(spent.result().get("state").text())
          .as("only zcoder's protocol has a total")
          .isEqualTo("accepted");
      return;
    }
    assertRefused(spent, -32000, "receipt_limit");
    assertThat(spent.error().get("message").text())
        .contains("3")
        .containsAnyOf("new session", "--max-receipts");
  }

  @Test
  void parkedInputCountsAndEachDialectReportsAFullQueueItsOwnWay() {
    AcpSession session = session("--max-pending", "1");
    MidturnInbox inbox = new MidturnInbox(session);
    session.prompt("start");
    inbox.followUp("parked");
    session.cancel();
    session.prompt("again");

    assertRefused(inbox.prompt("more", "steer"), -32603, "queue_full");
    SteeringInbox steering = new SteeringInbox(session);
    assertRefused(steering.send(steering.draft("more")), -32603, "queue_full");
    TansrInbox tansr = new TansrInbox(session);
    assertThat(tansr.send(tansr.draft("more")).result())
        .isEqualTo(Node.object("outcome", "rejected", "code", "injection_limit"));
    assertThat(inbox.pending()).containsExactly("parked");
  }
}
