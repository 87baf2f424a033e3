package dev.midturn.front.server.zcoder;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.server.Bodies;
import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.ModelChoice;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What is served under {@code /v1}: hello, the model and sessions here, and the rest in {@link
 * ZcoderTurnRoutes}.
 */
public final class ZcoderRoutes {
  /** midturn has no warm-up: a model that is slow to load makes the first response slow. */
  private static final Zcoder.Model READY = new Zcoder.Model("ready", "");

  private final ServedSessions sessions;
  private final SelectedSession selection;
  private final Listings<Path, StoredSession> lists = new Listings<>();
  private final Listings<SessionId, ZcoderEvent> transcripts = new Listings<>();

  public ZcoderRoutes(ServedSessions sessions) {
    this.sessions = sessions;
    this.selection = new SelectedSession(sessions);
  }

  public void addTo(RoutesConfig routes) {
    new ZcoderTurnRoutes(sessions, selection, new TurnPolls()).addTo(routes);
    routes.get("/v1/hello", ctx -> Bodies.reply(ctx, 200, hello()));
    routes.get("/v1/model", ctx -> Bodies.reply(ctx, 200, READY));
    routes.post("/v1/model/ensure", ctx -> Bodies.reply(ctx, 200, READY));
    routes.get(
        "/v1/sessions", ctx -> Bodies.reply(ctx, 200, listed(Bodies.count(ctx, "after", 0))));
    routes.get("/v1/session", ctx -> Bodies.reply(ctx, 200, transcriptRow(ctx)));
    routes.post(
        "/v1/session/new",
        ctx -> {
          Session created =
              "false".equals(ctx.queryParam("select"))
                  ? sessions.create()
                  : selection.select(sessions::create);
          Bodies.reply(ctx, 200, new Zcoder.SessionName(created.id()));
        });
    routes.post(
        "/v1/session/select",
        ctx -> {
          selection.requireIdle();
          SessionId id = Bodies.read(ctx, Zcoder.SessionName.class).id();
          selection.select(() -> sessions.open(id));
          Bodies.reply(ctx, 200, new Zcoder.Ok(true, null));
        });
  }

  private Zcoder.Hello hello() {
    String commandPolicy =
        switch (sessions.config().approval()) {
          case AUTO, ASK, EDITS, PLAN -> "ask";
          case ALL -> "allow";
          case NONE -> "deny";
        };
    return new Zcoder.Hello(
        Zcoder.PROTOCOL,
        "midturn",
        sessions.config().workspace().toString(),
        defaultModel(),
        "coding",
        commandPolicy,
        READY.status(),
        READY.error(),
        "",
        true,
        true,
        true,
        false,
        false,
        true,
        true);
  }

  /** Empty sessions are left out, but for the selected one, which zcoder's client looks for. */
  private ZcoderEvent listed(long after) {
    return lists
        .item(
            sessions.config().workspace(),
            after,
            () ->
                sessions.list().stream()
                    .filter(it -> it.title() != null || selection.is(it.id()))
                    .toList())
        .<ZcoderEvent>map(
            it ->
                new ZcoderEvent.Listed(
                    after + 1,
                    it.id(),
                    requireNonNullElse(it.title(), "Untitled"),
                    requireNonNullElse(it.preferences().model(), ModelChoice.named(defaultModel()))
                        .name(),
                    selection.is(it.id()) ? 1 : 0,
                    it.title() == null ? 1 : 0,
                    it.updatedAt().toString()))
        .orElseGet(ZcoderEvent.None::new);
  }

  private ZcoderEvent transcriptRow(Context ctx) {
    SessionId id = new SessionId(requireNonNullElse(ctx.queryParam("id"), ""));
    sessions.stored(id);
    long after;
    try {
      after = Bodies.count(ctx, "after", 0);
    } catch (HttpFailure malformed) {
      throw new HttpFailure(404, malformed.code(), malformed.getMessage()); // As zcoder does.
    }
    return transcripts.item(id, after, () -> transcript(id)).orElseGet(ZcoderEvent.None::new);
  }

  /** History, and then what waits in the session (S4). */
  private List<ZcoderEvent> transcript(SessionId id) {
    List<ZcoderEvent> rows = new ArrayList<>();
    Optional<Session> open = sessions.find(id);
    sessions
        .host()
        .replay(
            id,
            event ->
                ZcoderRows.whole(rows.size() + 1, event.body())
                    .ifPresent(row -> rows.add(ZcoderRows.stored(row, event.at()))));
    for (String reminder : open.map(it -> it.reminders()).orElse(List.of())) {
      rows.add(
          ZcoderRows.stored(
              ZcoderRows.plain(rows.size() + 1, "system", reminder),
              sessions.host().clock().instant()));
    }
    return rows;
  }

  private String defaultModel() {
    return sessions.host().modelNames().get(0);
  }
}
