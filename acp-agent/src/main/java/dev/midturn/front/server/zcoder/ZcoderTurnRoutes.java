package dev.midturn.front.server.zcoder;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.front.server.Bodies;
import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.front.shared.zcoder.ZcoderInputs;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Protocol 1's turn, events, approval, cancel and input routes. */
record ZcoderTurnRoutes(ServedSessions sessions, SelectedSession selection, TurnPolls polls) {
  private static final long MAX_WAIT_MILLIS = 25_000;

  void addTo(RoutesConfig routes) {
    routes.post("/v1/turn", ctx -> Bodies.reply(ctx, 202, turn(ctx)));
    routes.get("/v1/events", ctx -> Bodies.reply(ctx, 200, event(ctx)));
    routes.post(
        "/v1/approval",
        ctx -> Bodies.reply(ctx, 200, approve(Bodies.read(ctx, Zcoder.Approval.class))));
    routes.post(
        "/v1/cancel", ctx -> Bodies.reply(ctx, 200, cancel(Bodies.read(ctx, JsonElement.class))));
    routes.post("/v1/input", ctx -> input(ctx, "submit"));
    for (String action : List.of("status", "list", "drop")) {
      routes.post("/v1/input/" + action, ctx -> input(ctx, action));
    }
  }

  private Zcoder.TurnOpened turn(Context ctx) {
    String body = Bodies.text(ctx, Bodies.MIB);
    Zcoder.Turn request;
    try {
      request = Bodies.read(body, Zcoder.Turn.class);
    } catch (HttpFailure malformed) {
      selection.requireIdle(); // zcoder reports a busy server before a malformed body.
      throw malformed;
    }
    SessionId named = request.sessionId();
    try {
      return named == null || named.value().isEmpty()
          ? selection.whileIdle(it -> send(it, request))
          : send(sessions.open(named), request);
    } catch (Refusal refusal) {
      // On this route, 409 would mean "busy".
      if (refusal.reason() == Refusal.Reason.STORE_UNAVAILABLE) {
        throw new HttpFailure(500, Json.nameOf(refusal.reason()), refusal.getMessage());
      }
      throw refusal;
    }
  }

  private Zcoder.TurnOpened send(Session session, Zcoder.Turn request) {
    List<ContentBlock> prompt = ContentBlock.text(request.prompt());
    Turn turn = sessions.startTurn(session, () -> session.send(prompt, TurnEvents.tags(request)));
    return new Zcoder.TurnOpened(turn.id(), session.id());
  }

  private ZcoderEvent event(Context ctx) throws InterruptedException {
    long after = Bodies.count(ctx, "after", 0);
    Duration timeout =
        Duration.ofMillis(Math.min(Bodies.count(ctx, "wait_ms", 0), MAX_WAIT_MILLIS));
    Optional<Session> session =
        selection.find(new SessionId(requireNonNullElse(ctx.queryParam("session_id"), "")));
    if (session.isEmpty()) {
      return new ZcoderEvent.None();
    }
    String turn = ctx.queryParam("turn_id");
    String prompt = ctx.queryParam("prompt_id");
    if (turn != null) {
      return polls.ofTurn(session.get(), new TurnId(turn), after, timeout);
    }
    return prompt == null
        ? polls.ofCurrent(session.get(), after, timeout)
        : polls.ofPrompt(session.get(), prompt, after, timeout);
  }

  private Zcoder.Ok approve(Zcoder.Approval request) {
    HttpFailure stale = new HttpFailure(409, "stale_approval", "No question with that id is open");
    Session session = selection.find(request.sessionId()).orElseThrow(() -> stale);
    ToolCallId call =
        session
            .snapshot()
            .openQuestion()
            .filter(asked -> TurnItems.approvalId(asked).equals(request.id()))
            .map(asked -> ((Event.PermissionAsked) asked.body()).row().id())
            .filter(session::isAsking)
            .orElseThrow(() -> stale);
    Decision decision =
        switch (requireNonNullElse(request.decision(), "")) {
          case "y" -> Decision.ALLOW_ONCE;
          case "a" -> Decision.ALLOW_ALWAYS;
          case "n" -> Decision.DENY;
          default -> throw HttpFailure.invalid("decision must be one of: y, a, n");
        };
    if (!session.answer(call, decision)) {
      throw stale;
    }
    return new Zcoder.Ok(true, null);
  }

  private Zcoder.Ok cancel(JsonElement body) {
    Zcoder.Cancel request = Bodies.bind(body, Zcoder.Cancel.class);
    SessionId id = request.sessionId();
    TurnId turn = request.turnId();
    // A misspelt scope must not stop whatever happens to be running.
    if (!body.getAsJsonObject().isEmpty()
        && (id == null || turn == null || id.value().isEmpty() || turn.value().isEmpty())) {
      throw HttpFailure.invalid("Send {}, or both session_id and turn_id");
    }
    Session session =
        (id == null ? selection.find(null) : sessions.find(id))
            .orElseThrow(() -> Refusal.notOpen(null));
    return new Zcoder.Ok(
        true, session.interrupt(Boolean.TRUE.equals(request.continueQueued()), turn) ? true : null);
  }

  private void input(Context ctx, String action) {
    Zcoder.Input body = Bodies.read(ctx, Zcoder.Input.class);
    ZcoderInput.Request request =
        new ZcoderInput.Request(
            body.sessionId(), action, body.turnId(), body.messageId(), body.mode(), body.text());
    Bodies.reply(ctx, 200, ZcoderInputs.handle(sessions.open(body.sessionId()), request));
  }
}
