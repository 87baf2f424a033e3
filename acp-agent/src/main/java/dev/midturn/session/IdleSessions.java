package dev.midturn.session;

import dev.midturn.protocol.id.SessionId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Closes the sessions that nobody has used for a while. */
final class IdleSessions {
  private IdleSessions() {}

  /**
   * Those unused since before {@code latest} leave {@code open}, a concurrent map, until only
   * {@code spared} are in it.
   */
  static void close(Map<SessionId, Session> open, Instant latest, int spared) {
    Map<Session, Instant> idle = new HashMap<>();
    open.values()
        .forEach(
            session ->
                session
                    .idleSince()
                    .filter(latest::isAfter)
                    .ifPresent(since -> idle.put(session, since)));
    for (Session session :
        idle.keySet().stream().sorted(Comparator.comparing(idle::get)).toList()) {
      // In one step with the look, so a request either keeps it open or finds it gone and opens it
      // again.
      if (open.size() > spared
          && open.computeIfPresent(
                  session.id(),
                  (id, it) -> it.idleSince().filter(latest::isAfter).isPresent() ? null : it)
              == null) {
        session.close();
      }
    }
  }
}
