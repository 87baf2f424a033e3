package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The exact results and errors of {@code _session/steering}. */
class SteeringDialectIT extends BlackBox {
  private static final String METHOD = "_session/steering";

  @Test
  void aSteerIsInjectedWithAReceiptAndNotEchoed() {
    AcpSession session = session();
    Call turn = session.prompt("start");
    Exchange first = model.next();

    Node result = session.call(METHOD, "prompt", Blocks.text("S1")).result();
    assertThat(result.get("outcome").text()).isEqualTo("injected");
    assertThat(result.get("_meta", "midturn", "state").text()).isEqualTo("accepted");
    Node wrong = Node.object("steering", Node.object("idleBehavior", "ignore"));
    assertInvalid(
        session.call(METHOD, "prompt", Blocks.text("S2"), "_meta", wrong), "idleBehavior");
    assertThat(session.call(METHOD, "prompt", List.of()).errorCode()).isEqualTo(-32602);

    first.say("ok");
    model.next().say("done");
    turn.result();
    assertThat(model.lastRequest().delivered("S1", "S2")).containsExactly("S1");
    assertThat(session.echoes()).isEmpty();
  }

  @Test
  void anIdleSessionStartsATurnWhereCommandsAreStillText() {
    AcpSession session = session();

    assertThat(
            session
                .call(METHOD, "prompt", Blocks.text("!echo x >> f"))
                .result()
                .get("outcome")
                .text())
        .isEqualTo("startedNewTurn");
    Exchange first = model.next();
    assertThat(first.shape()).containsExactly("user:!echo x >> f");
    first.say("only text");
    session.awaitUpdate("agent_message_chunk", "only text");
    assertThat(session.echoes()).isEmpty();
  }

  @Test
  void promptRequiredIsWrittenAfterTheEndedPromptsResponse() {
    AcpSession session = session();
    SteeringInbox inbox = new SteeringInbox(session);
    Gate gate = stage.gate();
    Call turn = session.prompt("start");
    model.next().run(gate.command());
    gate.awaitEntered();

    session.cancel();
    Call late = inbox.send(inbox.draft("late"));

    assertThat(late.result())
        .isEqualTo(Node.object("outcome", "promptRequired", "reason", "noRunningTurn"));
    assertThat(late.response().index()).isGreaterThan(turn.response().index());
    assertThat(new MidturnInbox(session).pending()).isEmpty();
  }
}
