package dev.midturn.it.acp;

import static dev.midturn.conformance.inbox.MidturnInbox.SUBMIT;
import static dev.midturn.it.Errors.assertInvalid;
import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The exact results and errors of {@code _midturn/*}. */
class MidturnDialectIT extends BlackBox {
  private AcpSession session;
  private MidturnInbox inbox;

  @BeforeEach
  void open() {
    session = session();
    inbox = new MidturnInbox(session);
  }

  @Test
  void receiptsAndTheQueueFollowAnInputThroughParkingAndDropping() {
    assertThat(inbox.list())
        .isEqualTo(Node.parse("{\"turnId\":null,\"steering\":[],\"followUp\":[]}"));
    assertRefused(session.call(SUBMIT, "prompt", Blocks.text("idle")), -32000, "turn_closed");
    Call turn = session.prompt("start");
    model.next();

    Node receipt = session.call(SUBMIT, "prompt", Blocks.text("S1")).result();
    Node id = receipt.get("inputId");
    assertThat(id.text()).matches("[A-Za-z0-9_-]{1,64}");
    assertThat(receipt.keys())
        .containsExactlyInAnyOrder(
            "inputId", "turnId", "mode", "state", "ordinal", "revision", "parked");
    assertThat(receipt)
        .isEqualTo(
            receipt.with(
                "turnId",
                inbox.target().orElseThrow(),
                "mode",
                "steer",
                "state",
                "accepted",
                "parked",
                false));
    assertThat(inbox.receipt(inbox.followUp("F1")).get("ordinal").number())
        .isGreaterThan(receipt.get("ordinal").number());

    session.cancel();
    turn.result();
    assertThat(inbox.list().get("steering").items())
        .containsExactly(
            Node.object(
                "inputId",
                id,
                "ordinal",
                receipt.get("ordinal"),
                "text",
                "S1",
                "parked",
                true,
                "revision",
                2,
                "timing",
                "after_batch",
                "place",
                1,
                "landing",
                "parked"));
    Node parked = session.call(SUBMIT, "prompt", Blocks.text("S1"), "inputId", id).result();
    assertThat(parked).isEqualTo(receipt.with("parked", true, "revision", parked.get("revision")));
    Node dropped = session.call("_midturn/input/drop", "inputId", id).result();
    assertThat(dropped.get("state").text()).isEqualTo("discarded");
    assertThat(dropped.get("reason").text()).isNotBlank();
    assertThat(Stream.of(receipt, parked, dropped).map(each -> each.get("revision").number()))
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(session.client().frames().all())
        .noneMatch(frame -> frame.is("_midturn/queue_update"));
  }

  @Test
  void anImageIsDeliveredAndEchoedAsOneMessageThatReplayKeeps() {
    Call turn = session.prompt("start");
    Exchange first = model.next();
    Call submit =
        session.call(SUBMIT, "prompt", Blocks.textAndImage("!look"), "inputId", "picture");
    submit.result();
    first.say("ok");
    Exchange second = model.next();
    assertThat(second.shape()).as("! in a message of two blocks").endsWith("user:!look");
    assertThat(second.request().body().toString()).contains(Blocks.PIXEL);
    second.say("done");
    turn.result();

    List<Node> echo = session.updates("user_message_chunk").stream().map(Frame::update).toList();
    assertThat(echo)
        .extracting(chunk -> chunk.get("content"))
        .isEqualTo(Blocks.textAndImage("!look"));
    assertThat(echo)
        .extracting(chunk -> chunk.get("_meta", "midturn", "inputId").text())
        .containsOnly("picture");
    String messageId = echo.get(0).get("messageId").text();
    stage.crash();
    List<Frame> replay = agent().load(session.id()).updates("user_message_chunk");
    assertThat(replay.subList(1, 3))
        .extracting(chunk -> chunk.update().get("messageId").text())
        .containsOnly(messageId);
  }

  @Test
  void badInputIsRefusedWhole() {
    session.prompt("start");
    Node audio = Node.object("type", "audio", "mimeType", "audio/wav", "data", "AAAA");

    assertThat(
            session.call(SUBMIT, "prompt", List.of(Blocks.text("hear").get(0), audio)).errorCode())
        .isEqualTo(-32602);
    assertThat(session.call(SUBMIT, "prompt", List.of()).errorCode()).isEqualTo(-32602);
    assertInvalid(session.call(SUBMIT, "prompt", Blocks.text("x"), "mode", "later"), "mode");
    assertInvalid(session.call(SUBMIT, "prompt", Blocks.text("x"), "inputId", "a b"), "inputId");
    assertInvalid(inbox.prompt("x", "sometime"), "streamingBehavior");

    assertInvalid(
        session.call("_midturn/session/interrupt", "continueQueued", "yes"), "continueQueued");
    assertRefused(
        session.call("_midturn/input/status", "inputId", "nobody"), -32000, "unknown_input");
    assertThat(inbox.pending()).isEmpty();
  }

  @Test
  void aSlashCommandCannotBeQueuedAsAPrompt() {
    session.prompt("start");

    assertInvalid(inbox.prompt("/queue resume", "steer"), "/queue");
  }

  @Test
  void anInterruptIsScopedToItsTurnAndMayLeaveTheQueueParked() {
    Call turn = inbox.prompt("an ordinary prompt when idle", "followUp");
    model.next();
    Input input = inbox.steer("S1");

    assertRefused(
        session.call("_midturn/session/interrupt", "continueQueued", true, "turnId", "1_1"),
        -32000,
        "turn_closed");
    assertThat(
            session
                .call(
                    "_midturn/session/interrupt", "continueQueued", false, "turnId", input.target())
                .result())
        .isEqualTo(Node.object("continued", false));
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(inbox.receipt(input).get("parked").is(true)).isTrue();
  }

  @Test
  void clearSkipsACommandThatHasStarted() {
    Gate gate = stage.gate();
    session.prompt("start");
    Exchange first = model.next();
    Input command = inbox.steer("!" + gate.command());
    inbox.followUp("F1");
    first.say("ok");
    gate.awaitEntered();

    assertThat(inbox.clear().get("followUp").texts("text")).containsExactly("F1");
    assertThat(inbox.status(command)).isEqualTo(Fate.ACCEPTED);
  }
}
