package dev.midturn.front.remote.relay;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Frames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the editor has set up on its connection. It is replayed to a server that has lost the link.
 */
final class EditorState {
  private static final Set<String> OPENERS =
      Set.of("session/new", "session/load", "session/resume");
  private static final Set<String> CLOSERS = Set.of("session/close", "session/delete");

  private final AtomicLong lastId = new AtomicLong();
  private final Set<SessionId> sessions = ConcurrentHashMap.newKeySet();
  private final Map<SessionId, Long> positions = new ConcurrentHashMap<>();

  /**
   * The cancels that the server has not acknowledged. They are sent again however long the outage
   * lasts.
   */
  private final Set<SessionId> cancels = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Envelope handshake;
  private volatile boolean speaksV2;

  /** An id that no link has shown the editor or the server before. */
  JsonElement freshId() {
    return new JsonPrimitive("relay_" + lastId.incrementAndGet());
  }

  /** Whether {@code request} is a prompt that a key makes safe to send again. */
  boolean isRepeatable(Envelope request) {
    return speaksV2 && request.isRequest() && request.method().equals(Envelope.PROMPT);
  }

  boolean hasSessions() {
    return !sessions.isEmpty();
  }

  void succeeded(Envelope request, Envelope response) {
    SessionId session = request.session() == null ? response.session() : request.session();
    if (request.method().equals("initialize")) {
      handshake = request;
      speaksV2 = response.agreesOnV2();
    } else if (session != null && OPENERS.contains(request.method())) {
      sessions.add(session);
    } else if (session != null && CLOSERS.contains(request.method())) {
      sessions.remove(session);
      positions.remove(session);
    }
  }

  void shown(Envelope notification) {
    SessionId session = notification.session();
    if (session != null) {
      notification.position().ifPresent(at -> positions.put(session, at.seq()));
    }
  }

  void cancelLater(SessionId session) {
    cancels.add(session);
  }

  /** The editor's {@code initialize}, once it has been answered. */
  Optional<Envelope> handshake() {
    return Optional.ofNullable(handshake);
  }

  Set<SessionId> sessions() {
    return sessions;
  }

  /** The request that goes on with a session from the last update that the editor got. */
  String resume(JsonElement id, SessionId session) {
    Long seq = positions.get(session);
    return Frames.call(
        id,
        "session/resume",
        new Sessions.Open(
            session, "/", List.of(), null, seq == null ? null : Sessions.OpenMeta.after(seq)));
  }

  /** Takes the session's unacknowledged cancel, and returns whether there was one. */
  boolean takeCancel(SessionId session) {
    return cancels.remove(session);
  }
}
