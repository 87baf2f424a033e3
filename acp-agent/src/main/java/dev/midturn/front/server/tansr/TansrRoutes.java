package dev.midturn.front.server.tansr;

import dev.midturn.front.server.Bodies;
import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What is served under {@code /v2}: sessions as a whole here, and what acts within one in {@link
 * TansrTurnRoutes}.
 */
public final class TansrRoutes {
  static final String ROOT = "/v2/sessions";
  static final String ONE = ROOT + "/{session}";

  private static final int DEFAULT_PAGE = 50;
  private static final int MAX_PAGE = 200;

  /** All clients share one token, and so count as one owner. */
  private static final String OWNER = "owner";

  record Accepted(SessionId sessionId, boolean accepted) {}

  private record Create(
      @Nullable String prompt, @Nullable String model, @Nullable SessionRef resume) {}

  private record Created(SessionId sessionId, boolean resumed, long lastSeq) {}

  private record Summary(
      SessionId sessionId,
      String endUserId,
      String status,
      boolean live,
      long lastSeq,
      String createdAt,
      String lastActivityAt,
      @Nullable String title) {}

  private record Page(List<Summary> sessions, int total) {}

  private record History(
      SessionId sessionId, long lastSeq, List<HistoryPage.Item> messages, long total) {}

  private final SessionHost host;
  private final ServedSessions sessions;
  private final EventIds ids;

  /** The sessions that a client has ended. Only a resume opens them again. */
  private final Set<SessionId> ended = ConcurrentHashMap.newKeySet();

  public TansrRoutes(ServedSessions sessions) {
    this.host = sessions.host();
    this.ids = new EventIds(sessions);
    this.sessions = sessions;
  }

  public void addTo(RoutesConfig routes) {
    new TansrTurnRoutes(sessions, this, ids).addTo(routes);
    routes.post(ROOT, this::create);
    routes.get(ROOT, ctx -> Bodies.reply(ctx, 200, page(ctx)));
    routes.get(
        ONE,
        ctx ->
            Bodies.reply(
                ctx,
                200,
                summary(sessions.stored(id(ctx)), () -> ids.at(id(ctx), Long.MAX_VALUE))));
    routes.get(ONE + "/history", ctx -> Bodies.reply(ctx, 200, history(ctx)));
    routes.delete(
        ONE,
        ctx -> {
          SessionId id = sessions.stored(id(ctx)).id();
          ended.add(id);
          sessions.find(id).ifPresent(Session::end);
          Bodies.reply(ctx, 202, new Accepted(id, true));
        });
  }

  /** The session that the path names. */
  Session open(Context ctx) {
    SessionId id = id(ctx);
    if (ended.contains(id) && host.find(id).isEmpty()) {
      throw new HttpFailure(
          409,
          "session_ended",
          "The session has ended; post {\"resume\":{\"sessionId\":…}} to "
              + ROOT
              + " to go on with it");
    }
    return sessions.open(id);
  }

  private void create(Context ctx) {
    String body = Bodies.text(ctx, Bodies.MIB);
    Create request = Bodies.read(body.isBlank() ? "{}" : body, Create.class);
    String model = request.model();
    if (model != null && !host.modelNames().contains(model)) {
      throw new HttpFailure(
          400, "create_failed", "model must be one of: " + String.join(", ", host.modelNames()));
    } else if (request.prompt() != null && request.prompt().isBlank()) {
      throw HttpFailure.invalid("prompt is blank");
    }
    SessionRef resume = request.resume();
    boolean wasLive = resume != null && host.find(resume.sessionId()).isPresent();
    Session session = resume == null ? sessions.create() : sessions.open(resume.sessionId());

    ended.remove(session.id());
    Created created =
        new Created(
            session.id(), resume != null && !wasLive, resume == null ? 0 : ids.last(session));
    if (model != null) {
      session.chooseModel(model);
    }
    if (request.prompt() != null) {
      TansrTurnRoutes.promptOrSteer(sessions, session, request.prompt());
    }
    Bodies.reply(ctx, wasLive ? 200 : 201, created);
  }

  private Page page(Context ctx) {
    long limit = Bodies.count(ctx, "limit", DEFAULT_PAGE);
    if (limit < 1 || limit > MAX_PAGE) {
      throw HttpFailure.invalid("limit must be from 1 to " + MAX_PAGE);
    }
    List<StoredSession> all = sessions.list();
    return new Page(
        all.stream()
            .skip(Bodies.count(ctx, "offset", 0))
            .limit(limit)
            .map(it -> summary(it, () -> 0))
            .toList(),
        all.size());
  }

  /** Counting a closed session's events means reading them, which a list does not do. */
  private Summary summary(StoredSession stored, LongSupplier lastSeqIfClosed) {
    Optional<Session> live = host.find(stored.id());
    String status =
        live.flatMap(Session::openTurn).isPresent()
            ? "running"
            : live.isEmpty() && ended.contains(stored.id()) ? "ended" : "idle";
    long lastSeq = live.map(ids::last).orElseGet(lastSeqIfClosed::getAsLong);
    return new Summary(
        stored.id(),
        OWNER,
        status,
        live.isPresent(),
        lastSeq,
        stored.createdAt().toString(),
        stored.updatedAt().toString(),
        stored.title());
  }

  private History history(Context ctx) {
    SessionId id = sessions.stored(id(ctx)).id();
    HistoryPage history =
        new HistoryPage(Bodies.count(ctx, "offset", 0), Bodies.count(ctx, "limit", Long.MAX_VALUE));
    host.replay(id, history);
    // Where the messages end, so the events from there hold a response in progress from its start.
    return new History(id, ids.at(id, history.lastSeq()), history.items(), history.total());
  }

  private static SessionId id(Context ctx) {
    return new SessionId(ctx.pathParam("session"));
  }
}
