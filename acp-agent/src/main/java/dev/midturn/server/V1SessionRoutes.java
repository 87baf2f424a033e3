package dev.midturn.server;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.inbox.StoredSession;
import dev.midturn.port.ModelChoice;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.SessionHost;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Protocol 1's hello, model and session routes. */
final class V1SessionRoutes {
  /** midturn has no warm-up: a model that is slow to load makes the first response slow. */
  private static final V1.Model READY = new V1.Model("ready", "");

  private final SessionHost host;
  private final Site site;
  private final OpenSessions sessions;
  private final Selection selection;
  private final Listings<Path, StoredSession> lists = new Listings<>();
  private final Listings<SessionId, V1Event> transcripts = new Listings<>();

  V1SessionRoutes(SessionHost host, Site site, OpenSessions sessions, Selection selection) {
    this.host = host;
    this.site = site;
    this.sessions = sessions;
    this.selection = selection;
  }

  void addTo(RoutesConfig routes) {
    routes.get("/v1/hello", ctx -> Bodies.reply(ctx, 200, hello()));
    routes.get("/v1/model", ctx -> Bodies.reply(ctx, 200, READY));
    routes.post("/v1/model/ensure", ctx -> Bodies.reply(ctx, 200, READY));
    routes.get(
        "/v1/sessions", ctx -> Bodies.reply(ctx, 200, listed(Bodies.count(ctx, "after", 0))));
    routes.get("/v1/session", ctx -> Bodies.reply(ctx, 200, transcriptRow(ctx)));
    routes.post(
        "/v1/session/new",
        ctx -> {
          Watched created =
              "false".equals(ctx.queryParam("select"))
                  ? sessions.create()
                  : selection.select(sessions::create);
          Bodies.reply(ctx, 200, new V1.SessionName(created.session().id()));
        });
    routes.post(
        "/v1/session/select",
        ctx -> {
          selection.requireIdle();
          SessionId id = Bodies.read(ctx, V1.SessionName.class).id();
          selection.select(() -> sessions.open(id));
          Bodies.reply(ctx, 200, new V1.Ok(true, null));
        });
  }

  private V1.Hello hello() {
    String commandPolicy =
        switch (site.approval()) {
          case ASK, EDITS -> "ask";
          case ALL -> "allow";
          case NONE -> "deny";
        };
    return new V1.Hello(
        V1.PROTOCOL,
        "midturn",
        site.workspace().toString(),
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
  private V1Event listed(long after) {
    return lists
        .item(
            site.workspace(),
            after,
            () ->
                sessions.list().stream()
                    .filter(it -> it.title() != null || selection.is(it.id()))
                    .toList())
        .<V1Event>map(
            it ->
                new V1Event.Listed(
                    after + 1,
                    it.id(),
                    requireNonNullElse(it.title(), "Untitled"),
                    requireNonNullElse(it.preferences().model(), ModelChoice.named(defaultModel()))
                        .name(),
                    selection.is(it.id()) ? 1 : 0,
                    it.title() == null ? 1 : 0,
                    it.updatedAt().toString()))
        .orElseGet(V1Event.None::new);
  }

  private V1Event transcriptRow(Context ctx) {
    SessionId id = new SessionId(requireNonNullElse(ctx.queryParam("id"), ""));
    sessions.stored(id);
    long after;
    try {
      after = Bodies.count(ctx, "after", 0);
    } catch (HttpFailure malformed) {
      throw new HttpFailure(404, malformed.code(), malformed.getMessage()); // As zcoder does.
    }
    return transcripts.item(id, after, () -> transcript(id)).orElseGet(V1Event.None::new);
  }

  /** History, and then what waits in the session (S4). */
  private List<V1Event> transcript(SessionId id) {
    List<V1Event> rows = new ArrayList<>();
    Optional<Watched> open = sessions.find(id);
    host.replay(
        id,
        event ->
            V1Rows.whole(rows.size() + 1, event.body())
                .ifPresent(row -> rows.add(V1Rows.stored(row, event.at()))));
    for (String reminder : open.map(it -> it.session().reminders()).orElse(List.of())) {
      rows.add(V1Rows.stored(V1Rows.plain(rows.size() + 1, "system", reminder), Instant.now()));
    }
    return rows;
  }

  private String defaultModel() {
    return host.modelNames().get(0);
  }
}
