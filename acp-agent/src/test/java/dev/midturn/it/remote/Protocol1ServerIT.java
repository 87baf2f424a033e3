package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server's {@code /v1} routes, against a client that behaves as zcoder's. */
class Protocol1ServerIT extends BlackBox {
  private Served server;
  private ZcoderClient client;

  @BeforeEach
  void start() {
    server = new Served(stage);
    client = new ZcoderClient(server);
    client.start();
  }

  @Test
  void aTurnIsApprovedSteeredFollowedUpAndListed() {
    Node hello = client.get("hello").expect(200);
    assertThat(hello)
        .isEqualTo(
            hello.with(
                "protocol",
                1,
                "input_queue",
                true,
                "documents",
                false,
                "profile",
                "coding",
                "command_policy",
                "ask"));
    client.prompt("start 日本", true);
    model.next().think("hm").run("echo one\necho two");
    Node question = client.await("approval_required");
    assertThat(question.get("command").text()).isEqualTo("echo one\necho two");
    assertThat(question.get("id").text()).matches(client.turn + "_\\d+");

    client.input("input", "later", "follow_up", "then this").expect(200);
    assertThat(client.input("input", "now", "", "go left").expect(200))
        .isEqualTo(Node.object("message_id", "now", "state", "accepted"));
    assertThat(client.input("input/list", "", "", "").expect(200))
        .isEqualTo(
            Node.object(
                "turn_id",
                client.turn,
                "pending",
                "[later] follow_up: then this\n[now] steer: go left\n"));
    client.post("approval", "id", "1_2", "decision", "maybe").expect(409);
    client.post("approval", "id", question.get("id"), "decision", "maybe").expect(400);
    client.post("approval", "id", question.get("id"), "decision", "y").expect(200);
    client.post("approval", "id", question.get("id"), "decision", "y").expect(409);
    model.next().stream("went ").say("left");
    model.next().say("done");

    assertThat(summary(client.pollThrough("complete")))
        .containsExactly(
            "running",
            "complete",
            "user:go left",
            "assistant:went left",
            "user:then this",
            "assistant:done",
            "exit 0");
    assertThat(client.input("input", "now", "", "go left").expect(200).get("state").text())
        .isEqualTo("consumed");
    assertThat(
            client.listing("session?id=" + client.session + "&").stream()
                .map(row -> row.get("role").text()))
        .containsExactly("user", "assistant", "tool", "user", "assistant", "user", "assistant");
    assertThat(client.listing("sessions?").get(0).get("title").text()).isEqualTo("start 日本");
  }

  @Test
  void cancelContinuesWithTheQueueOrParksIt() {
    client.prompt("start", false);
    model.next();
    client.input("input", "a", "follow_up", "next").expect(200);
    assertThat(
            client
                .post(
                    "cancel",
                    "session_id",
                    client.session,
                    "turn_id",
                    client.turn,
                    "continue_queued",
                    true)
                .expect(200))
        .isEqualTo(Node.object("ok", true, "continued", true));
    assertThat(model.next().request().last().text()).isEqualTo("next");
    client.input("input", "b", "steer", "parked").expect(200);
    assertThat(client.post("cancel").expect(200)).isEqualTo(Node.object("ok", true));
    assertThat(summary(client.pollThrough("complete")))
        .startsWith("user:next")
        .endsWith("exit 130");
    client.post("cancel").expect(409);

    client.prompt("/queue", false);
    assertThat(client.pollThrough("complete").get(0).get("content").text())
        .contains("[b] steer: parked");
    client.prompt("/queue resume", false);
    model.next().fail(400, "no such model");
    List<Node> failed = client.pollThrough("complete");
    assertThat(summary(failed))
        .startsWith("user:parked")
        .endsWith("exit 1")
        .anyMatch(it -> it.startsWith("error:") && it.contains("no such model"));
  }

  @Test
  void anEditShowsItsDiffAndAPlainTurnGetsToolMessages() {
    stage.write("a.txt", "old\n");
    client.prompt("start", false);
    model
        .next()
        .call(ToolUse.of("edit_file", "path", "a.txt", "old_text", "old", "new_text", "new"));
    Node question = client.await("approval_required");
    assertThat(question.get("command").text()).contains("-old\n+new");
    client.post("approval", "id", question.get("id"), "decision", "n").expect(200);
    model.next().say("ok");
    assertThat(summary(client.pollThrough("complete")).get(0))
        .startsWith("tool:Edit a.txt\nDenied");
    assertThat(stage.read("a.txt")).isEqualTo("old\n");
  }

  @Test
  void eachRefusalHasItsStatus() {
    client.post("turn", "prompt", "").expect(400);
    client.post("session/select", "id", "1_1").expect(404);
    client.post("session/select", "id", 5).expect(400);
    client.get("events?after=x").expect(400);
    client.get("sessions?after=-1").expect(400);
    client.get("session?id=" + client.session + "&after=x").expect(404);
    client.get("turn").expect(404);
    client.post("document", "path", "README.md").expect(404);

    client.prompt("start", true);
    client.send("POST", "turn", "not json").expect(409);
    client.post("turn", "prompt", "/status").expect(409);
    client.post("session/new").expect(409);
    client.post("session/select", "id", client.session).expect(409);
    client.send("POST", "cancel", "").expect(400);
    client.post("cancel", "session_id", client.session).expect(400);
    client.post("cancel", "sessionId", client.session).expect(400);
    client
        .post(
            "cancel",
            "session_id",
            client.session,
            "turn_id",
            client.turn,
            "continue_queued",
            "yes")
        .expect(400);
    client.post("cancel", "session_id", client.session, "turn_id", "1_1").expect(409);
    client.send("POST", "input", "{").expect(400);
    client
        .post(
            "input",
            "session_id",
            client.session,
            "turn_id",
            client.turn,
            "message_id",
            "a",
            "text",
            5)
        .expect(400);
    client.input("input", "not an id", "", "x").expect(400);
    client.input("input", "a", "sideways", "x").expect(400);
    client.input("input", "a", "", "x".repeat(65_537)).expect(400);
    client.post("input/list", "session_id", "1_1").expect(404);
    client
        .post(
            "input", "session_id", client.session, "turn_id", "1_1", "message_id", "a", "text", "x")
        .expect(409);
    client.input("input/status", "a", "", "").expect(409);
    client.input("input", "a", "", "x").expect(200);
    client.input("input", "a", "", "y").expect(409);
    assertThat(client.input("input/drop", "a", "", "").expect(200).get("state").text())
        .isEqualTo("discarded");

    model.next().say("untouched");
    assertThat(summary(client.pollThrough("complete")))
        .containsExactly("assistant:untouched", "exit 0");
  }

  @Test
  void scopedTurnsRunBesideTheSelectedOneAndLeaveItSelected() {
    client.prompt("selected", true);
    Exchange selected = model.next();
    AcpSession other = server.editor("").newSession();
    Call turn = other.prompt("other");
    model.next().say("for the other");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    selected.say("for the selected");
    assertThat(summary(client.pollThrough("complete")))
        .containsExactly("assistant:for the selected", "exit 0");
    assertThat(other.said()).isEqualTo("for the other");
  }

  private static List<String> summary(List<Node> events) {
    return events.stream()
        .map(
            event ->
                switch (event.get("event").text()) {
                  case "message" -> event.get("role").text() + ":" + event.get("content").text();
                  case "tool" -> event.get("phase").text();
                  default -> "exit " + event.get("exit_code");
                })
        .toList();
  }
}
