package dev.midturn.server;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of the served workspace: opens them when they are asked for, closes them when idle.
 */
final class OpenSessions implements AutoCloseable {
  /** Past this many, idle sessions are closed early, those unused for longest first. */
  private static final int MAX_OPEN = 512;

  private final SessionHost host;
  private final Site site;
  private final Map<SessionId, Watched> watched = new ConcurrentHashMap<>();

  /** When each open session was last seen in use. Only the sweep touches it. */
  private final Map<Session, Instant> lastUse = new HashMap<>();

  OpenSessions(SessionHost host, Site site) {
    this.host = host;
    this.site = site;
  }

  Watched create() {
    Watched created = new Watched(host.create(Workspace.at(site.workspace())), site, true);
    watched.put(created.session().id(), created);
    return created;
  }

  Watched open(SessionId id) {
    return find(id)
        .orElseGet(() -> watch(host.open(stored(id).id(), Workspace.at(site.workspace()))));
  }

  /** The session, if it is open here. All that are belong to the workspace. */
  Optional<Watched> find(SessionId id) {
    return host.find(id).map(this::watch);
  }

  /** Refuses a session of another workspace as it does an unknown one. */
  @CanIgnoreReturnValue
  StoredSession stored(SessionId id) {
    return host.stored(id)
        .filter(it -> it.workspace().equals(site.workspace()))
        .orElseThrow(() -> Refusal.unknownSession(id));
  }

  /** The id of the session's latest server-sent event. Asking does not count as using it. */
  long lastSeq(SessionId id) {
    Watched it = watched.get(id);
    return it == null ? 0 : it.feed().lastSeq();
  }

  /** Latest activity first. */
  List<StoredSession> list() {
    return host.list(site.workspace(), null, Integer.MAX_VALUE);
  }

  void close(Watched it) {
    it.session().close();
    forget(it);
  }

  void closeIdle() {
    Instant now = Instant.now();
    watched.values().stream().filter(it -> it.session().isClosed()).forEach(this::forget);
    lastUse.keySet().removeIf(Session::isClosed);
    List<Session> idle = new ArrayList<>();
    for (Session session : host.openSessions()) {
      Watched it = watched.get(session.id());
      if (lastUse.putIfAbsent(session, now) == null || isInUse(session, it)) {
        lastUse.put(session, now);
      } else {
        idle.add(session);
      }
    }
    idle.sort(Comparator.comparing(lastUse::get));
    int surplus = lastUse.size() - MAX_OPEN;
    for (Session session : idle) {
      if (surplus-- > 0
          || requireNonNull(lastUse.get(session)).plus(site.idleLimit()).isBefore(now)) {
        release(session);
      }
    }
  }

  @Override
  public void close() {
    watched.values().forEach(this::forget);
  }

  private static boolean isInUse(Session session, @Nullable Watched it) {
    return (it == null ? session.isWatched() : it.wasUsed()) || session.openTurn().isPresent();
  }

  /** A session that a WebSocket client has loaded loses its buffers and stays open. */
  private void release(Session session) {
    Optional.ofNullable(watched.get(session.id())).ifPresent(this::forget);
    if (!session.isWatched() && session.openTurn().isEmpty()) {
      session.close();
    }
  }

  private Watched watch(Session session) {
    Watched known = watched.get(session.id());
    if (known != null && known.session() == session) {
      return known.used();
    }
    return session.inOrder(
        () -> {
          Watched earlier = watched.get(session.id());
          if (earlier != null && earlier.session() == session) {
            return earlier;
          } else if (earlier != null) {
            earlier.close();
          }
          Watched fresh = new Watched(session, site, false);
          watched.put(session.id(), fresh);
          return fresh;
        });
  }

  private void forget(Watched it) {
    if (watched.remove(it.session().id(), it)) {
      it.close();
    }
  }
}
