package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertInvalid;
import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The handshake, and what bad frames get. */
class ProtocolIT extends BlackBox {
  @Test
  void initializeComesFirstAndAdvertisesWhatIsServed() {
    AcpClient client = stage.connect(Midturn.acp());
    assertThat(client.request("session/new", client.place()).errorCode()).isEqualTo(-32600);

    Node offer = client.initialize("protocolVersion", 99).offer();
    assertThat(offer.get("protocolVersion").number()).isEqualTo(1);
    assertThat(Dialect.extensions()).allMatch(dialect -> dialect.offeredIn(offer));
    assertThat(Dialect.midturnMethods(offer))
        .containsExactlyInAnyOrder(
            "input/submit",
            "input/status",
            "input/drop",
            "input/list",
            "input/clear",
            "input/edit",
            "session/rewind",
            "session/rewind_points",
            "session/rewind_preview",
            "session/export",
            "session/diff",
            "session/interrupt");

    Call created = client.request("session/new", client.place());
    String id = created.result().get("sessionId").text();
    assertThat(id).matches("[1-9]\\d*_[1-9]\\d*");
    Frame commands = client.session(id).awaitUpdate("available_commands_update", "queue");
    assertThat(commands.index()).isGreaterThan(created.response().index());
    assertThat(commands.update().get("availableCommands").texts("name"))
        .contains("queue", "status");
  }

  @Test
  void badFramesGetTheirErrorAndAcceptedInputIsStillDelivered() {
    AcpSession session = session();
    AcpClient client = session.client();
    Call turn = session.prompt("start");
    Exchange first = model.next();
    new MidturnInbox(session).steer("kept");

    assertError(client.exchange("not json"), -32700, "null");
    assertError(client.exchange("{jsonrpc:'2.0',id:10}"), -32700, "null");
    assertError(client.exchange("[".repeat(100_000)), -32700, "null");
    assertError(client.exchange("[1,2]"), -32600, "null");
    assertError(
        client.exchange("{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":5}"), -32600, "\"a\"");
    assertError(client.exchange("\"" + "x".repeat(32 << 20) + "\""), -32600, "null");
    assertError(
        client.exchange("{\"jsonrpc\":\"2.0\",\"id\":1700000000123,\"method\":\"nope\"}"),
        -32601,
        "1700000000123");
    assertError(
        client.exchange("{\"jsonrpc\":\"2.0\",\"id\":\"b\",\"method\":\"session/prompt\"}"),
        -32602,
        "\"b\"");

    client.notify("_unknown/notification", Node.object());
    for (Object text : List.of(5, Node.object())) {
      assertInvalid(
          session.call(
              MidturnInbox.SUBMIT, "prompt", List.of(Node.object("type", "text", "text", text))),
          "text");
    }
    assertInvalid(session.call("session/prompt"), "prompt");
    assertRefused(session.prompt("busy"), -32600, "turn_in_progress");

    first.say("ok");
    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:kept");
    second.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
  }

  @Test
  void aLoneSurrogateIsAnInvalidParameter() {
    AcpSession session = session();
    String frame =
        """
        {"jsonrpc":"2.0","id":"c","method":"session/prompt",\
        "params":{"sessionId":"%s","prompt":[{"type":"text","text":"\\ud800"}]}}"""
            .formatted(session.id());

    assertError(session.client().exchange(frame), -32602, "\"c\"");
  }

  @Test
  void anUnknownSessionIsAnErrorThatDependsOnTheMethod() {
    AcpClient client = agent();
    AcpSession unknown = client.session("1_1");

    assertThat(unknown.prompt("hi").errorCode()).isEqualTo(-32002);
    assertThat(client.request("session/load", client.place().with("sessionId", "1_1")).errorCode())
        .isEqualTo(-32002);
    assertThat(unknown.call("_midturn/input/list").errorCode()).isEqualTo(-32602);
    assertThat(unknown.call(ZcoderInbox.METHOD, "action", "list").errorCode()).isEqualTo(-32602);
    assertThat(unknown.call("_tansr.com/session/input_capabilities").errorCode()).isEqualTo(-32602);
    assertThat(unknown.call("_session/steering", "prompt", Blocks.text("hi")).errorCode())
        .isEqualTo(-32602);
  }

  @Test
  void cancelRequestDropsAQueuedPromptAndCancelsARunningOne() {
    AcpSession session = session();
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    Exchange first = model.next();
    Call queued = inbox.prompt("S1", "steer");

    cancelRequest(session, queued);
    assertThat(queued.stopReason()).isEqualTo("cancelled");
    assertThat(inbox.pending()).isEmpty();
    assertThat(inbox.target()).isPresent();

    cancelRequest(session, turn);
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    first.awaitHangUp();
  }

  @Test
  void aModelFailureIsToldInWordsWithNoKeyAndNoTrace() {
    stage.environment().put("OPENAI_API_KEY", "sk-scripted-0123456789abcdef");
    configure("[openai/scripted]\napi-key-env = OPENAI_API_KEY\nbase-url = " + model.url());
    Call turn = session().prompt("start");
    model.next().fail(401, "Incorrect API key provided: sk-scripted-0123456789abcdef");

    assertThat(turn.errorCode()).isEqualTo(-32603);
    assertThat(turn.error().toString())
        .containsIgnoringCase("key")
        .doesNotContain("0123456789abcdef", "\\tat ");
  }

  @Test
  void withNoLocaleAWorkspaceMayHaveAnyName() {
    try (Stage cafe = new Stage("café 日本")) {
      cafe.environment().remove("LANG");
      cafe.write("é.txt", "日本語");
      AcpSession session = cafe.connect(Midturn.acp()).initialize().newSession();
      Call turn = session.prompt("start");
      cafe.model()
          .next()
          .call(
              ToolUse.of("read_file", "path", "é.txt"),
              ToolUse.of("write_file", "path", "ü.txt", "content", "ß"),
              ToolUse.of(
                  "run_command", "command", "pwd; cat ü.txt; echo \"[${LC_ALL-}${LANG-}]\""));
      Exchange second = cafe.model().next();
      second.say("voilà");

      assertThat(second.request().allText()).containsSubsequence("日本語", "café 日本", "ß[]");
      assertThat(session.saidDuring(turn)).isEqualTo("voilà");
      assertThat(cafe.read("ü.txt")).isEqualTo("ß");
    }
  }

  private static void cancelRequest(AcpSession session, Call call) {
    session
        .client()
        .notify("$/cancel_request", Node.object("requestId", call.request().json().get("id")));
  }

  private static void assertError(Node response, int code, String id) {
    assertThat(response.get("error", "code").number()).as("%s", response).isEqualTo(code);
    assertThat(response.get("id")).hasToString(id);
  }
}
