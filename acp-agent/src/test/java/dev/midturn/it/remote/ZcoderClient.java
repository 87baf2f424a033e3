package dev.midturn.it.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.network.RawSocket;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Behaves as zcoder's client does: it reads each reply to the end of the connection, fails on
 * nested JSON and on unknown events, and sends unused input fields as empty strings.
 */
final class ZcoderClient {
  private static final Set<String> EVENTS =
      Set.of("none", "message", "status", "tool", "approval_required", "complete");

  private final Served server;
  private long cursor;
  String session = "";
  String turn = "";

  ZcoderClient(Served server) {
    this.server = server;
  }

  Served.Answer get(String route) {
    return send("GET", route, "");
  }

  Served.Answer post(String route, Object... fields) {
    return send("POST", route, Node.object(fields).toString());
  }

  Served.Answer send(String method, String route, String body) {
    List<String> head =
        List.of(
            method + " /v1/" + route + " HTTP/1.1",
            "Authorization: Bearer " + server.token(),
            "Connection: close",
            "Content-Length: " + body.getBytes(UTF_8).length);
    try (RawSocket socket = new RawSocket(server.port, head, body)) {
      String[] reply = socket.readToEnd().split("\r\n\r\n", 2);
      Node json = Node.parse(reply[1]);
      assertThat(json.keys())
          .as("flat JSON: %s", json)
          .noneMatch(key -> json.get(key).toString().matches("(?s)[{\\[].*"));
      return new Served.Answer(Integer.parseInt(reply[0].substring(9, 12)), json);
    }
  }

  /** Makes a session, and checks the list as the real client does. */
  void start() {
    session = post("session/new").expect(200).get("id").text();
    assertThat(session).matches("[1-9]\\d*_[1-9]\\d*");
    assertThat(
            listing("sessions?").stream()
                .filter(row -> row.get("current").is(1))
                .map(row -> row.get("id").text()))
        .containsExactly(session);
  }

  List<Node> listing(String route) {
    List<Node> rows = new ArrayList<>();
    for (Node row = get(route + "after=0").expect(200);
        !row.get("event").is("none");
        row = get(route + "after=" + rows.size()).expect(200)) {
      rows.add(row);
      assertThat(row.get("seq").number()).isEqualTo(rows.size());
    }
    return rows;
  }

  void prompt(String text, boolean structured) {
    assertThat(post("model/ensure").expect(200).get("model_status").text()).isEqualTo("ready");
    turn =
        post("turn", "prompt", text, "structured_events", structured ? true : null)
            .expect(202)
            .get("turn_id")
            .text();
    cursor = 0;
  }

  Served.Answer input(String route, String id, String mode, String text) {
    return post(
        route,
        "session_id",
        session,
        "turn_id",
        route.equals("input") ? turn : "",
        "message_id",
        id,
        "mode",
        mode,
        "text",
        text);
  }

  /** Polls up to and including the first event of a kind, and leaves out status lines. */
  List<Node> pollThrough(String kind) {
    List<Node> events = new ArrayList<>();
    Wait.until(
        "the event " + kind,
        () -> {
          Node event = get("events?after=" + cursor).expect(200);
          assertThat(event.get("event").text()).isIn(EVENTS);
          if (!event.get("event").is("none")) {
            assertThat(event.get("seq").number()).isEqualTo(++cursor);
            events.add(event);
          }
          return event.get("event").is(kind);
        });
    return events.stream().filter(event -> !event.get("event").is("status")).toList();
  }

  Node await(String kind) {
    List<Node> events = pollThrough(kind);
    return events.get(events.size() - 1);
  }
}
