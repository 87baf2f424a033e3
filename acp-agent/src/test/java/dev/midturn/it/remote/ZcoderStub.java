package dev.midturn.it.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.conformance.network.Loopback;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Behaves as zcoder's server does: one request on a connection, literal targets, no chunked bodies,
 * one event for each poll, one turn for all sessions, and a turn that stays parked while the model
 * warms.
 */
final class ZcoderStub implements AutoCloseable {
  static final String TOKEN = "t".repeat(32);

  /** Each POST, as its route and its body. */
  final Log<String> posts = new Log<>();

  /** The prompts whose turns have started. */
  final Log<String> started = new Log<>();

  private final Node hello;
  private final Loopback listener;
  private final List<Node> events = new ArrayList<>();
  private int sessions;
  private int turns;
  private boolean busy;
  private @Nullable String parked;
  private int warmingReplies;
  private boolean refusesWhileWarming;

  ZcoderStub(Object... helloFields) {
    hello =
        Node.object("protocol", 1, "sessions", true, "model_status", "warming", "workspace", "/srv")
            .with(helloFields);
    listener = new Loopback(this::serve);
  }

  int port() {
    return listener.port();
  }

  synchronized void emit(String kind, Object... fields) {
    events.add(Node.object("seq", events.size() + 1, "event", kind).with(fields));
    busy &= !kind.equals("complete");
  }

  /** As older servers do, which refuse a turn where newer ones park it. */
  synchronized void refuseWhileWarming() {
    refusesWhileWarming = true;
    warmingReplies = 2;
  }

  /** Forgets its turn, as after a restart. */
  synchronized void forget() {
    events.clear();
    busy = false;
  }

  private void serve(Socket socket) throws IOException {
    InputStream in = socket.getInputStream();
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readNBytes(1)[0]);
    }
    Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
    String body =
        new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0), UTF_8);
    Served.Answer answer =
        head.indexOf("Authorization: Bearer " + TOKEN + "\r\n") < 0
            ? error(401, "unauthorized")
            : route(
                head.substring(0, head.indexOf(" HTTP/")).replace("/v1/", ""), Node.tryParse(body));
    String json = answer.json().toString();
    socket
        .getOutputStream()
        .write(
            "HTTP/1.1 %d X\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s"
                .formatted(answer.status(), json.getBytes(UTF_8).length, json)
                .getBytes(UTF_8));
  }

  private synchronized Served.Answer route(String request, Node body) {
    if (request.startsWith("POST ")) {
      posts.add(request.substring(5) + " " + body);
    }
    boolean queue = hello.get("input_queue").is(true);
    return switch (request.replaceFirst("after=\\d+$", "after=N")) {
      case "GET hello" -> new Served.Answer(200, hello);
      case "GET model" ->
          ok("model_status", --warmingReplies > 0 ? "warming" : "ready", "model_error", "");
      case "POST session/new" -> busy ? error(409, "busy") : ok("id", "1_" + ++sessions);
      case "POST session/select" -> busy ? error(409, "busy") : ok("ok", true);
      case "GET sessions?after=N" ->
          request.endsWith("=0")
              ? ok(
                  "event", "session", "seq", 1, "id", "1_1", "title", "old", "model", "m",
                  "current", 1, "empty", 0)
              : ok("event", "none");
      case "GET session?id=1_1&after=N" ->
          request.endsWith("=0")
              ? ok(
                  "event",
                  "message",
                  "seq",
                  1,
                  "role",
                  "user",
                  "content",
                  "earlier",
                  "thinking",
                  "",
                  "time",
                  "10:00",
                  "reasoning_open",
                  0,
                  "metadata",
                  "")
              : ok("event", "none");
      case "POST turn" -> turn(body);
      case "GET events?after=N" ->
          poll(Integer.parseInt(request.substring(request.indexOf('=') + 1)));
      case "POST approval" -> ok("ok", true);
      case "POST cancel" -> cancel(body);
      case "POST input/list" ->
          queue ? ok("turn_id", busy ? "9_" + turns : "", "pending", "") : error(404, "not found");
      case "POST input" -> queue ? input(body) : error(404, "not found");
      default -> error(404, "not found");
    };
  }

  private Served.Answer turn(Node body) {
    if (busy) {
      return error(409, "busy");
    } else if (refusesWhileWarming && warmingReplies > 0) {
      return error(503, "model is warming");
    }
    busy = true;
    events.clear();
    parked = body.get("prompt").text();
    warmingReplies = refusesWhileWarming ? 0 : 2;
    return new Served.Answer(
        202, Node.object("turn_id", "9_" + ++turns, "model_status", "warming"));
  }

  private Served.Answer poll(int after) {
    if (parked != null && --warmingReplies <= 0) {
      started.add(parked);
      parked = null;
    }
    return new Served.Answer(
        200,
        (after < events.size() ? events.get(after) : Node.object("event", "none"))
            .with("git_status", "main"));
  }

  private Served.Answer cancel(Node body) {
    if (body.get("continue_queued").is(true)) {
      return ok("ok", true, "continued", true);
    }
    emit("status", "status", "Stopped");
    emit("complete", "exit_code", 130);
    return ok("ok", true);
  }

  private static Served.Answer input(Node body) {
    if (!body.get("session_id").is("1_1")) {
      return error(404, "unknown session");
    }
    return body.get("mode").is("sideways")
        ? error(409, "invalid mode")
        : ok("message_id", body.get("message_id"), "state", "accepted");
  }

  private static Served.Answer ok(Object... fields) {
    return new Served.Answer(200, Node.object(fields));
  }

  private static Served.Answer error(int status, String text) {
    return new Served.Answer(status, Node.object("error", text));
  }

  @Override
  public void close() {
    listener.close();
  }
}
