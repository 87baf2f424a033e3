package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The bridge, against a stub that behaves as zcoder's server. */
class BridgeToZcoderIT extends BlackBox {
  private ZcoderStub zcoder;
  private CuttingProxy proxy;

  private AcpClient connect(Object... hello) {
    zcoder = new ZcoderStub(hello);
    proxy = new CuttingProxy(zcoder.port());
    Served.writeToken(stage, ZcoderStub.TOKEN, "rw-------");
    return stage.connect(Served.connecting("", proxy.port())).initialize();
  }

  private Call begin(AcpSession session, String prompt) {
    Call turn = session.prompt(prompt);
    zcoder.started.await("the turn to start", prompt::equals);
    return turn;
  }

  @AfterEach
  void stop() {
    proxy.close();
    zcoder.close();
  }

  @Test
  void aWarmingTurnRunsWithItsToolsQuestionsAndInput() {
    AcpClient client = connect("input_queue", true);
    client.holdQuestions();
    AcpSession session = client.newSession();
    Call turn = begin(session, "start");
    zcoder.emit(
        "tool",
        "phase",
        "begin",
        "tool_call_id",
        "t1",
        "name",
        "run_command",
        "args",
        "{\"command\":\"ls\"}",
        "result",
        "",
        "succeeded",
        0,
        "diff",
        "");
    zcoder.emit("from_a_later_version");
    zcoder.emit("approval_required", "id", "9_1_5", "kind", "command", "command", "ls");
    client.nextQuestion().choose("allow_always");
    zcoder.posts.await(
        "the approval", it -> it.equals("approval {\"id\":\"9_1_5\",\"decision\":\"a\"}"));

    ZcoderInbox inbox = new ZcoderInbox(session);
    inbox.steer("go left");
    assertThat(session.call(ZcoderInbox.METHOD, "messageId", "a", "mode", "sideways").errorCode())
        .isEqualTo(-32000);
    assertThat(client.session("1_7").call(ZcoderInbox.METHOD, "messageId", "a").errorCode())
        .isEqualTo(-32602);
    assertThat(session.prompt("second").errorCode()).isEqualTo(-32600);
    assertThat(session.call("_midturn/session/interrupt", "continueQueued", true).result())
        .isEqualTo(Node.object("continued", true));
    zcoder.emit("message", "role", "user", "content", "go left", "thinking", "");
    zcoder.emit("message", "role", "assistant", "content", "one", "thinking", "hm");
    zcoder.emit("message", "role", "assistant", "content", "two", "thinking", "");
    zcoder.emit("complete", "exit_code", 0);

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(session.echoes()).containsExactly("go left");
    assertThat(session.said()).isEqualTo("one\n\ntwo");
    assertThat(
            session.updates("tool_call", "tool_call_update").stream()
                .map(it -> it.update().get("status").text()))
        .containsExactly("pending", "failed");
    assertThat(zcoder.posts.all())
        .contains(
            "turn {\"prompt\":\"start\",\"structured_events\":true}",
            "cancel {\"session_id\":\"1_1\",\"turn_id\":\"9_1\",\"continue_queued\":true}");
  }

  @Test
  void aServerWithNoQueueIsOfferedNoInputAndGetsTheBareCancel() {
    AcpClient client = connect();
    assertThat(client.offer().get("agentCapabilities", "_meta").exists()).isFalse();
    AcpSession first = client.newSession();
    AcpSession second = client.newSession();
    zcoder.refuseWhileWarming();
    Call turn = begin(first, "start");
    assertThat(first.call(ZcoderInbox.METHOD, "action", "list").errorCode()).isEqualTo(-32601);
    assertThat(first.call("_midturn/session/interrupt", "continueQueued", true).errorCode())
        .isEqualTo(-32601);
    assertThat(second.call("session/prompt", "prompt", Blocks.textAndImage("look")).errorCode())
        .isEqualTo(-32602);

    second.cancel();
    first.cancel();
    Call next = begin(second, "next");
    zcoder.emit("message", "role", "error", "content", "Ollama is down", "thinking", "");
    zcoder.emit("complete", "exit_code", 1);

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(next.error().get("message").text()).isEqualTo("Ollama is down");
    assertThat(zcoder.started.all()).containsExactly("start", "next");
    assertThat(zcoder.posts.all())
        .containsOnlyOnce("cancel {}")
        .containsSubsequence(
            "session/select {\"id\":\"1_1\"}", "cancel {}", "session/select {\"id\":\"1_2\"}");
  }

  @Test
  void sessionsAreListedAndLoaded() {
    AcpClient client = connect();
    assertThat(client.request("session/list", Node.object()).result().get("sessions").items())
        .containsExactly(Node.object("sessionId", "1_1", "cwd", "/srv", "title", "old"));
    assertThat(client.load("1_1").echoes()).containsExactly("earlier");
    assertThat(client.request("session/load", client.place().with("sessionId", "1_2")).errorCode())
        .isEqualTo(-32002);
  }

  @Test
  void aTurnWhoseReplyWasLostIsFoundAndOneThatTheServerForgotFails() {
    AcpSession session = connect("input_queue", true).newSession();
    proxy.cutOnce("POST /v1/turn", true);
    Call turn = begin(session, "start");
    assertThat(proxy.cuts.size()).isEqualTo(1);
    assertThat(zcoder.posts.all()).filteredOn(it -> it.startsWith("turn ")).hasSize(1);

    zcoder.forget();
    proxy.cutOnce("POST /v1/input/list", false);
    new ZcoderInbox(session).list();
    assertThat(turn.error().get("message").text()).contains("restarted", "/queue resume");
  }
}
