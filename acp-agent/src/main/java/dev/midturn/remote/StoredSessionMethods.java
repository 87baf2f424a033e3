package dev.midturn.remote;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** The methods that a server with {@code sessions: true} allows. */
record StoredSessionMethods(
    V1Client server, V1.Hello hello, Executor general, Function<SessionId, Seat> seats) {
  private static final String HARMLESS = "Nothing was changed.";

  @JsonRequest("session/list")
  public CompletableFuture<Sessions.Page> list(Sessions.Query request) {
    return Methods.STANDARD.answer(
        general,
        HARMLESS,
        reply -> {
          // Activity can move a session while the list is read, so it may come twice.
          Map<SessionId, Sessions.Info> found = new LinkedHashMap<>();
          V1Client.list(
              item -> {
                if (item instanceof V1Event.Listed row) {
                  found.putIfAbsent(
                      row.id(),
                      new Sessions.Info(
                          row.id(),
                          requireNonNullElse(hello.workspace(), "/"),
                          row.title(),
                          row.updatedAt()));
                }
              },
              after -> server.get(V1Event.class, "sessions?after=%s", after));
          reply.complete(new Sessions.Page(List.copyOf(found.values()), null));
        });
  }

  /** Replays the transcript, and joins the turn if one is running. */
  @JsonRequest("session/load")
  public CompletableFuture<Sessions.Opened> load(Sessions.Open request) {
    SessionId id = request.sessionId();
    Seat seat = seats.apply(id);
    return Methods.STANDARD.answer(
        seat.lane(),
        HARMLESS,
        reply -> {
          Optional<TurnId> running = hello.hasQueue() ? server.openTurn(id) : Optional.empty();
          Updates updates = seat.updates(id);
          Set<String> replayed = new HashSet<>();
          V1Client.list(
              item -> {
                if (item instanceof V1Event.Message message) {
                  updates.show(message);
                  Optional.ofNullable(message.id()).ifPresent(replayed::add);
                }
              },
              after -> server.get(V1Event.class, "session?id=%s&after=%s", id, after));
          reply.complete(new Sessions.Opened(null));
          updates.announceCommands(hello);
          running.ifPresent(turn -> seat.join(id, turn, replayed));
        });
  }
}
