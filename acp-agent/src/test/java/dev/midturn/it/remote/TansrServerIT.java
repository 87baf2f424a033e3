package dev.midturn.it.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.network.Subscriber;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server's {@code /v2/sessions} routes. */
class TansrServerIT extends BlackBox {
  private Served server;
  private String path;

  @BeforeEach
  void start() {
    server = new Served(stage, "--max-pending", "2");
    path = server.newV2Session("cwd", "/elsewhere", "unknown", Node.object());
  }

  @Test
  void aTurnIsApprovedAndSteeredAndItsEventsAreNumbered() {
    try (Subscriber events = subscriber("", -1)) {
      server.post(path + "/messages", "prompt", "start").expect(202);
      model.next().run("pwd");
      List<Subscriber.Sent> opening = events.through("server.permission.request");
      assertThat(opening.get(0).data().get("cwd").text()).isEqualTo(stage.workspace().toString());
      assertThat(opening.stream().map(Subscriber.Sent::id))
          .containsExactlyElementsOf(LongStream.rangeClosed(1, opening.size()).boxed().toList());
      assertThat(opening.stream().map(Subscriber.Sent::name).filter(name -> !name.isEmpty()))
          .containsExactly("server.permission.request");

      String id = "a/../b %+日";
      Node target = target();
      assertThat(submit(id, target, "strict").expect(202).get("receipt", "state").text())
          .isEqualTo("accepted");
      server.post(path + "/messages", "prompt", "!loose").expect(202);
      assertError(
          server.post(path + "/messages", "blocks", List.of(Node.object("t", "text", "text", "x"))),
          422,
          "midturn_blocks_rejected");

      Node request = opening.get(opening.size() - 1).data();
      String permission = path + "/permission/" + request.get("requestId").text();
      assertError(
          server.post(permission + "9", "digest", "x", "verdict", "allow"),
          404,
          "request_not_found");
      assertError(
          server.post(permission, "digest", "x", "verdict", "allow"), 409, "digest_mismatch");
      server.post(permission, "digest", request.get("digest"), "verdict", "allow").expect(200);
      assertError(
          server.post(permission, "digest", request.get("digest"), "verdict", "deny"),
          409,
          "request_already_resolved");
      Exchange second = model.next();
      assertThat(second.shape())
          .containsExactly("user:start", "assistant", "tool", "user:strict", "user:!loose");
      second.say("done");

      assertThat(events.through("turn.completed").stream().map(Subscriber.Sent::type))
          .containsSubsequence("server.permission.closed", "tool.completed", "msg.text.delta");
      assertThat(status(id, target).expect(200).get("receipt", "state").text())
          .isEqualTo("consumed");
      Node history = server.get(path + "/history?offset=1&limit=3").expect(200);
      assertThat(history.get("messages").texts("role")).containsExactly("tool", "user", "user");
    }
  }

  @Test
  void refusedInputHasTheBareShapeAndStrictInputEndsWithItsTurn() {
    server
        .post(path + "/messages", "blocks", List.of(Node.object("t", "text", "text", "start")))
        .expect(202);
    model.next();
    Node target = target();
    submit("a", target, "one").expect(202);
    submit("b", target, "two").expect(202);
    assertRefused(submit("c", target, "three"), 429, "rejected", "injection_limit");
    assertRefused(submit("a", target, "other"), 409, "rejected", "input_conflict");
    assertRefused(
        submit("c", target.with("historyEpoch", "e0"), "x"), 409, "closed", "epoch_mismatch");
    assertRefused(submit("c", target, " "), 422, "rejected", "invalid_input");
    assertRefused(status("c", target), 404, "rejected", "input_not_found");
    assertError(submit("", target, "x"), 400, "validation_failed");
    assertError(server.send("POST", path + "/inputs", "{"), 400, "invalid_json");
    assertError(server.post(path + "/messages"), 400, "validation_failed");

    server.post(path + "/interrupt").expect(202);
    server.post(path + "/interrupt").expect(202);
    assertRefused(submit("c", target, "late"), 409, "closed", "turn_closed");
    assertThat(status("a", target).expect(200).get("receipt", "state").text()).isEqualTo("closed");
  }

  @Test
  void sessionsAreListedEndedAndResumed() {
    String other = server.newV2Session();
    Node page = server.get("/v2/sessions?limit=1").expect(200);
    assertThat(page.get("total").number()).isEqualTo(2);
    assertThat(page.get("sessions").items()).hasSize(1);
    assertError(server.get("/v2/sessions?limit=201"), 400, "validation_failed");
    assertError(server.get("/v2/sessions/1_1"), 404, "session_not_found");
    assertError(server.send("PUT", other, ""), 405, "method_not_allowed");
    assertError(server.post("/v2/sessions", "model", "openai/other"), 400, "create_failed");

    Node resume = Node.object("sessionId", path.substring(path.lastIndexOf('/') + 1));
    server.post("/v2/sessions", "resume", resume).expect(200);
    try (Subscriber events = subscriber("", -1)) {
      events.through("session.created");
      server.send("DELETE", path, "").expect(202);
      assertThat(events.next().type()).isEqualTo("session.ended");
    }
    assertThat(server.get(path).expect(200).get("status").text()).isEqualTo("ended");
    assertError(server.post(path + "/messages", "prompt", "x"), 409, "session_ended");
    assertThat(
            server
                .post("/v2/sessions", "resume", resume, "prompt", "again")
                .expect(201)
                .get("resumed")
                .is(true))
        .isTrue();
    try (Subscriber back = subscriber("", 2)) {
      assertThat(back.next())
          .extracting(Subscriber.Sent::id, Subscriber.Sent::type)
          .containsExactly(3L, "turn.started");
    }
  }

  @Test
  void aLiveReaderAndALateOneBothGetAWholeBurst() {
    try (Subscriber live = subscriber("", -1)) {
      live.through("session.created");
      server.post(path + "/messages", "prompt", "start").expect(202);
      model.next().stream("x", 3_000).say("x");
      assertThat(
              live.through("turn.completed").stream()
                  .filter(it -> it.type().equals("msg.text.delta")))
          .hasSize(3_001);
    }
    long last = server.get(path).expect(200).get("lastSeq").number();
    try (Subscriber late = subscriber("?exclude=msg.,cost.", 1);
        Subscriber ahead = subscriber("", last + 1)) {
      assertThat(late.through("turn.completed"))
          .extracting(Subscriber.Sent::id, Subscriber.Sent::type)
          .containsExactly(tuple(2L, "turn.started"), tuple(last, "turn.completed"));
      Subscriber.Sent gap = ahead.next();
      assertThat(gap.id()).isEqualTo(-1);
      assertThat(gap.name()).isEqualTo("server.replay.gap");
      assertThat(gap.data().get("reason").text()).isEqualTo("ahead_of_log");
      assertThat(ahead.through("turn.completed"))
          .map(Subscriber.Sent::id)
          .isEqualTo(LongStream.rangeClosed(1, last).boxed().toList());
    }
  }

  private Subscriber subscriber(String query, long after) {
    return new Subscriber(server.port, server.token(), path + "/events" + query, after);
  }

  private Node target() {
    return server.get(path + "/input-capabilities").expect(200).get("target");
  }

  private Served.Answer submit(String id, Node target, String text) {
    return server.post(
        path + "/inputs", "inputId", id, "target", target, "content", Node.object("text", text));
  }

  private Served.Answer status(String id, Node target) {
    return server.get(
        "%s/inputs/%s?historyEpoch=%s&turnId=%s"
            .formatted(
                path,
                URLEncoder.encode(id, UTF_8).replace("+", "%20"),
                target.get("historyEpoch").text(),
                target.get("turnId").text()));
  }

  private static void assertError(Served.Answer answer, int status, String code) {
    assertThat(answer.expect(status).get("error", "code").text()).isEqualTo(code);
  }

  private static void assertRefused(Served.Answer answer, int status, String outcome, String code) {
    assertThat(answer.expect(status)).isEqualTo(Node.object("outcome", outcome, "code", code));
  }
}
