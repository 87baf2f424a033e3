package dev.midturn.front.remote.zcoder;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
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
    ZcoderClient server, Executor general, Function<SessionId, TurnSlot> slots) {
  private static final String HARMLESS = "Nothing was changed.";

  @JsonRequest("session/list")
  public CompletableFuture<Sessions.Page> list(Sessions.Query request) {
    return MethodFamily.STANDARD.answer(
        general,
        HARMLESS,
        reply -> {
          // Activity can move a session while the list is read, so it may come twice.
          Map<SessionId, Sessions.Info> found = new LinkedHashMap<>();
          ZcoderClient.list(
              item -> {
                if (item instanceof ZcoderEvent.Listed row) {
                  found.putIfAbsent(
                      row.id(),
                      new Sessions.Info(
                          row.id(),
                          requireNonNullElse(server.hello().workspace(), "/"),
                          row.title(),
                          row.updatedAt(),
                          null));
                }
              },
              after -> server.get(ZcoderEvent.class, "sessions?after=%s", after));
          reply.complete(new Sessions.Page(List.copyOf(found.values()), null));
        });
  }

  /** Replays the transcript, and joins the turn if one is running. */
  @JsonRequest("session/load")
  public CompletableFuture<Sessions.Opened> load(Sessions.Open request) {
    SessionId id = request.sessionId();
    TurnSlot slot = slots.apply(id);
    return MethodFamily.STANDARD.answer(
        slot.queue(),
        HARMLESS,
        reply -> {
          Optional<TurnId> running =
              server.hello().hasQueue() ? server.openTurn(id) : Optional.empty();
          Updates updates = slot.updates(id);
          Set<String> replayed = new HashSet<>();
          ZcoderClient.list(
              item -> {
                if (item instanceof ZcoderEvent.Message message) {
                  updates.show(message);
                  Optional.ofNullable(message.id()).ifPresent(replayed::add);
                }
              },
              after -> server.get(ZcoderEvent.class, "session?id=%s&after=%s", id, after));
          reply.complete(new Sessions.Opened(null, null, null));
          updates.announceCommands(server.hello());
          running.ifPresent(turn -> slot.join(id, turn, replayed));
        });
  }
}
