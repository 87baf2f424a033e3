package dev.midturn.it.acp;

import static dev.midturn.conformance.inbox.ZcoderInbox.METHOD;
import static dev.midturn.it.Errors.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The exact results and errors of {@code _zcoder/input}. */
class ZcoderDialectIT extends BlackBox {
  @Test
  void resultsAreFlatAndEmptyStringsCountAsAbsent() {
    AcpSession session = session();
    ZcoderInbox inbox = new ZcoderInbox(session);
    assertThat(inbox.list()).isEqualTo(Node.object("turn_id", "", "pending", ""));
    session.prompt("start");
    Node turn = inbox.target().orElseThrow();
    Exchange first = model.next();

    Call submit =
        session.call(
            METHOD, "action", "", "turnId", turn, "messageId", "a-1", "mode", "", "text", "one");
    assertThat(submit.result()).isEqualTo(receipt("a-1", "accepted"));
    inbox.submit(new Input("b_2", Input.Mode.FOLLOW_UP, "two", turn));
    assertThat(inbox.list())
        .isEqualTo(
            Node.object("turn_id", turn, "pending", "[a-1] steer: one\n[b_2] follow_up: two\n"));
    assertThat(
            session
                .call(METHOD, "action", "drop", "messageId", "b_2", "turnId", "", "text", "")
                .result())
        .isEqualTo(receipt("b_2", "discarded"));

    first.say("ok");
    Frame echo = session.awaitUpdate("user_message_chunk", "one");
    assertThat(echo.update().get("_meta", "midturn", "inputId").text()).isEqualTo("a-1");
    assertThat(session.call(METHOD, "action", "status", "messageId", "a-1").result())
        .isEqualTo(receipt("a-1", "consumed"));
  }

  @Test
  void badParametersAreNamed() {
    AcpSession session = session();
    ZcoderInbox inbox = new ZcoderInbox(session);
    session.prompt("start");
    Input good = inbox.draft("é".repeat(32_768));

    assertInvalid(session.call(METHOD, "action", "shout"), "action");
    assertInvalid(session.call(METHOD, "action", "status"), "messageId");
    assertInvalid(session.call(METHOD, "messageId", "a", "text", "x"), "turnId");
    assertInvalid(
        session.call(METHOD, "turnId", good.target(), "messageId", "a", "text", 5), "text");
    assertInvalid(
        session.call(METHOD, "turnId", good.target(), "messageId", "a", "text", "x", "mode", "now"),
        "mode");
    for (String id : List.of("a b", "é", "a".repeat(65))) {
      assertInvalid(inbox.send(new Input(id, good.mode(), "x", good.target())), "messageId");
    }
    assertInvalid(inbox.send(good.withText(good.text() + "x")), "text");
    assertInvalid(inbox.send(good.withText("")), "text");
    assertInvalid(inbox.send(good.withText("/status")), "/status");
    assertThat(inbox.submit(good)).as("text of exactly 65,536 bytes").isEqualTo(Fate.ACCEPTED);
  }

  private static Node receipt(String id, String state) {
    return Node.object("message_id", id, "state", state);
  }
}
