package dev.midturn.server;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.dialect.ZcoderInputs;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Decision;
import dev.midturn.session.Session;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Protocol 1's turn, events, approval, cancel and input routes. */
record V1TurnRoutes(OpenSessions sessions, Selection selection) {
  private static final long MAX_WAIT_MILLIS = 25_000;

  void addTo(RoutesConfig routes) {
    routes.post("/v1/turn", ctx -> Bodies.reply(ctx, 202, turn(ctx)));
    routes.get("/v1/events", ctx -> Bodies.reply(ctx, 200, event(ctx)));
    routes.post(
        "/v1/approval",
        ctx -> Bodies.reply(ctx, 200, approve(Bodies.read(ctx, V1.Approval.class))));
    routes.post(
        "/v1/cancel",
        ctx -> Bodies.reply(ctx, 200, cancel(Bodies.parse(Bodies.text(ctx, Bodies.MIB)))));
    routes.post("/v1/input", ctx -> input(ctx, "submit"));
    for (String action : List.of("status", "list", "drop")) {
      routes.post("/v1/input/" + action, ctx -> input(ctx, action));
    }
  }

  private V1.TurnOpened turn(Context ctx) {
    String body = Bodies.text(ctx, Bodies.MIB);
    V1.Turn request;
    try {
      request = Bodies.bind(Bodies.parse(body), V1.Turn.class);
    } catch (HttpFailure malformed) {
      selection.requireIdle(); // zcoder checks that first.
      throw malformed;
    }
    SessionId named = request.sessionId();
    try {
      return named == null || named.value().isEmpty()
          ? selection.whileIdle(it -> send(it, request))
          : send(sessions.open(named), request);
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.STORE_UNAVAILABLE) { // Here 409 would say "busy".
        throw new HttpFailure(500, Json.nameOf(refusal.reason()), refusal.getMessage());
      }
      throw refusal;
    }
  }

  private static V1.TurnOpened send(Watched watched, V1.Turn request) {
    TurnLog.Style style =
        new TurnLog.Style(
            Boolean.TRUE.equals(request.structuredEvents()),
            Boolean.TRUE.equals(request.stream()),
            request.promptId());
    return new V1.TurnOpened(
        watched.turns().send(watched.session(), request.prompt(), style), watched.session().id());
  }

  private V1Event event(Context ctx) throws InterruptedException {
    long after = Bodies.count(ctx, "after", 0);
    Duration patience =
        Duration.ofMillis(Math.min(Bodies.count(ctx, "wait_ms", 0), MAX_WAIT_MILLIS));
    Optional<Watched> watched =
        selection.find(new SessionId(requireNonNullElse(ctx.queryParam("session_id"), "")));
    if (watched.isEmpty()) {
      return new V1Event.None();
    }
    TurnLogs turns = watched.get().turns();
    String turn = ctx.queryParam("turn_id");
    String prompt = ctx.queryParam("prompt_id");
    if (turn != null) {
      // A turn is open a moment before its first event.
      boolean open = watched.get().session().openTurn().equals(Optional.of(new TurnId(turn)));
      Supplier<Optional<TurnLog>> named = () -> turns.find(log -> log.id().value().equals(turn));
      if (!open && named.get().isEmpty()) {
        throw new HttpFailure(404, "unknown_turn", "The server has no events of turn " + turn);
      }
      return turns.poll(named, after, patience);
    }
    return turns.poll(
        prompt == null
            ? turns::current
            : () -> turns.find(log -> prompt.equals(log.style().promptId())),
        after,
        patience);
  }

  private V1.Ok approve(V1.Approval request) {
    HttpFailure stale = new HttpFailure(409, "stale_approval", "No question with that id is open");
    Watched watched = selection.find(request.sessionId()).orElseThrow(() -> stale);
    ToolCallId call =
        watched
            .turns()
            .question(requireNonNullElse(request.id(), ""))
            .filter(watched.session()::isAsking)
            .orElseThrow(() -> stale);
    Decision decision =
        switch (requireNonNullElse(request.decision(), "")) {
          case "y" -> Decision.ALLOW_ONCE;
          case "a" -> Decision.ALLOW_ALWAYS;
          case "n" -> Decision.DENY;
          default -> throw HttpFailure.invalid("decision must be one of: y, a, n");
        };
    if (!watched.session().answer(call, decision)) {
      throw stale;
    }
    return new V1.Ok(true, null);
  }

  private V1.Ok cancel(JsonElement body) {
    V1.Cancel request = Bodies.bind(body, V1.Cancel.class);
    SessionId id = request.sessionId();
    TurnId turn = request.turnId();
    // A misspelt scope must not stop whatever happens to be running.
    if (!body.getAsJsonObject().isEmpty()
        && (id == null || turn == null || id.value().isEmpty() || turn.value().isEmpty())) {
      throw HttpFailure.invalid("Send {}, or both session_id and turn_id");
    }
    Session session =
        (id == null ? selection.find(null) : sessions.find(id))
            .orElseThrow(() -> Refusal.notOpen(null))
            .session();
    return new V1.Ok(
        true, session.interrupt(Boolean.TRUE.equals(request.continueQueued()), turn) ? true : null);
  }

  private void input(Context ctx, String action) {
    V1.Input body = Bodies.read(ctx, V1.Input.class);
    ZcoderInput.Request request =
        new ZcoderInput.Request(
            body.sessionId(), action, body.turnId(), body.messageId(), body.mode(), body.text());
    Bodies.reply(ctx, 200, ZcoderInputs.handle(sessions.open(body.sessionId()).session(), request));
  }
}
