package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.TansrInbox;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The exact results and errors of {@code _tansr.com/session/*}. */
class TansrDialectIT extends BlackBox {
  private AcpSession session;
  private TansrInbox inbox;

  @BeforeEach
  void open() {
    session = session("--max-requests", "2");
    inbox = new TansrInbox(session);
  }

  @Test
  void capabilitiesAndReceiptsHaveTansrsShape() {
    assertThat(inbox.capabilities())
        .isEqualTo(
            Node.parse(
                """
                {"version":1,"text":true,"textBlocks":true,"image":false,"memoryAck":true,
                 "durableAck":false,"receiptRetention":"current-and-last-turn","target":null}"""));
    session.prompt("start");
    Exchange first = model.next();
    Input input =
        new Input("any id / 日本", Input.Mode.STEER, "one\ntwo", inbox.target().orElseThrow());
    assertThat(inbox.receipt(input).isNull()).isTrue();

    Node receipt =
        inbox
            .send(input, "content", blocks("text", "one", "two"), "ack", "memory")
            .result()
            .get("receipt");
    assertThat(receipt)
        .isEqualTo(
            input
                .target()
                .with("inputId", input.id(), "sessionId", session.id(), "state", "accepted")
                .with("source", "strict", "durability", "memory")
                .with(
                    "ordinal",
                    receipt.get("ordinal").number(),
                    "revision",
                    receipt.get("revision").number()));
    assertThat(inbox.send(input).result().get("receipt"))
        .as("a retry as joined text")
        .isEqualTo(receipt);
    assertThat(new ZcoderInbox(session).list().get("pending").text())
        .matches("\\[[\\w-]{1,64}] steer: one\ntwo\n");

    first.say("ok");
    assertThat(model.next().shape()).containsExactly("user:start", "assistant", "user:one\ntwo");
    assertThat(inbox.receipt(input).get("revision").number())
        .isGreaterThan(receipt.get("revision").number());
  }

  @Test
  void refusalsAreResultsAndMalformedParametersAreErrors() {
    Call turn = session.prompt("start");
    Exchange first = model.next();
    Input input = inbox.draft("x");
    Node target = input.target();

    assertRefusal(
        inbox.send(input.withTarget(target.with("historyEpoch", "other"))),
        "closed",
        "epoch_mismatch");
    assertRefusal(
        inbox.send(input.withTarget(target.with("turnId", "other"))), "closed", "turn_mismatch");
    assertRefusal(
        inbox.send(input, "content", Node.object("text", "x"), "ack", "durable"),
        "rejected",
        "durable_unsupported");
    assertRefusal(
        inbox.send(input, "content", blocks("image", "x")), "rejected", "content_unsupported");
    assertRefusal(inbox.send(input.withText(" \n")), "rejected", "invalid_input");
    assertInvalid(inbox.send(input, "content", Node.object("text", 5)), "text");
    assertInvalid(inbox.send(input, "ack", "memory"), "content");
    assertInvalid(inbox.send(input.withTarget(Node.object("turnId", "t"))), "historyEpoch");
    assertInvalid(inbox.send(new Input("i".repeat(129), input.mode(), "x", target)), "inputId");
    assertInvalid(inbox.send(input.withText("x".repeat(262_145))), "text");

    Input taken = inbox.steer("one");
    assertRefusal(inbox.send(taken.withText("two")), "rejected", "input_conflict");
    new MidturnInbox(session).clear();
    assertEnded(taken, "cancelled", "input_cancelled");
    first.say("done");
    turn.result();
    assertRefusal(inbox.send(input), "closed", "turn_closed");
  }

  @Test
  void anIdIsNewInEachTurnAndItsReceiptSaysHowThatTurnEnded() {
    Gate gate = stage.gate();
    Call turn = session.prompt("tools");
    model.next().run(gate.command());
    gate.awaitEntered();
    Input input = inbox.steer("S1");
    session.cancel();
    turn.result();
    assertEnded(input, "closed", "aborted_tools");

    turn = session.prompt("error");
    Exchange failing = model.next();
    input = resend(input);
    failing.fail(400, "scripted failure");
    turn.response();
    assertEnded(input, "closed", "model_error");

    turn = session.prompt("budget");
    model.next().run("true");
    Exchange last = model.next();
    input = resend(input);
    last.say("ok");
    turn.result();
    assertEnded(input, "closed", "max_turns");

    session.prompt("crash");
    model.next();
    input = resend(input);
    stage.crash();
    session = agent().load(session.id());
    inbox.moveTo(session);
    assertEnded(input, "closed", "shutdown");
    assertThat(inbox.submit(input)).as("a retry from the old epoch").isEqualTo(Fate.DISCARDED);
    session.prompt("new epoch");
    assertThat(inbox.target().orElseThrow().get("historyEpoch"))
        .isNotEqualTo(input.target().get("historyEpoch"));
  }

  private Input resend(Input input) {
    Input again = input.withTarget(inbox.target().orElseThrow());
    assertThat(inbox.submit(again)).isEqualTo(Fate.ACCEPTED);
    return again;
  }

  private void assertEnded(Input input, String state, String reason) {
    Node receipt = inbox.receipt(input);
    assertThat(List.of(receipt.get("state").text(), receipt.get("reason").text()))
        .containsExactly(state, reason);
  }

  private static void assertRefusal(Call call, String outcome, String code) {
    assertThat(call.result()).isEqualTo(Node.object("outcome", outcome, "code", code));
  }

  private static Node blocks(String type, String... texts) {
    return Node.object(
        "blocks", Stream.of(texts).map(text -> Node.object("t", type, "text", text)).toList());
  }
}
