package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Version 2 of ACP through {@code --connect ws://}. */
class RemoteV2IT extends BlackBox {
  @Test
  void clientsOfBothVersionsShareASessionAndItsQuestion() {
    Served server = new Served(stage, "--approve", "ask");
    AcpClient first = server.editor("ws://");
    AcpClient second = connect(server);
    first.holdQuestions();
    second.holdQuestions();
    AcpSession old = first.newSession();
    Call turn = old.prompt("start");
    model.next().run("echo ran > ran");
    first.nextQuestion();

    second.resume(old.id(), "replayFrom", Node.object("type", "start")).result();
    AcpSession joined = second.session(old.id());
    joined.awaitUpdate("state_update", "requires_action");
    Call steer = joined.prompt("not that");
    model.next().say("understood");

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(old.echoes()).containsExactly("not that");
    joined.awaitIdle(joined.awaitEcho(steer));
    assertThat(stage.read("ran")).isEmpty();
    for (AcpClient client : List.of(first, second)) {
      Frame question =
          client.frames().await("a question", it -> it.is("session/request_permission"));
      Frame withdrawal = client.frames().await("its withdrawal", it -> it.is("$/cancel_request"));
      assertThat(withdrawal.params().get("requestId")).isEqualTo(question.json().get("id"));
    }
  }

  @Test
  void aHeldPromptOutlivesItsServerThoughItHasNoKey() {
    Served server = new Served(stage);
    AcpSession session = connect(server).newSession();
    session.prompt("start").result();
    model.next();
    Call held = session.prompt("go left");
    new MidturnInbox(session).list();

    server.process.kill();
    server.process.awaitEnd();
    var unused = new Served(stage, "--port", Integer.toString(server.port));
    Exchange next = model.next();
    next.say("ok");

    session.awaitIdle(session.awaitEcho(held));
    assertThat(next.request().delivered("start", "go left")).containsExactly("start", "go left");
    assertThat(new MidturnInbox(session).pending()).isEmpty();
  }

  private AcpClient connect(Served server) {
    return stage.connect(Served.connecting("ws://", server.port)).initializeV2();
  }
}
