package dev.midturn.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.dialect.Sha256;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.ToolRow;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** One session's permission questions as tansr's requests, each with a digest of what is asked. */
final class Tickets {
  private static final int REMEMBERED = 64;
  private static final String REQUEST = "server.permission.request";
  private static final String CLOSED = "server.permission.closed";

  record Answer(String digest, Verdict verdict) {}

  enum Verdict {
    ALLOW,
    DENY
  }

  private record Requested(
      String type,
      SessionId sessionId,
      long seq,
      long ts,
      ToolCallId requestId,
      String name,
      String summary,
      Attribution attribution,
      String digest,
      long expiresAt,
      long ttlMs) {}

  private record Attribution(String decision, String source) {}

  private record Closed(
      String type, SessionId sessionId, long seq, long ts, ToolCallId requestId) {}

  private record Ticket(String digest, Instant expiresAt, boolean expired) {}

  private final Session session;
  private final EventFeed feed;
  private final Duration timeout;

  @GuardedBy("this")
  private final Map<ToolCallId, Ticket> tickets = new LinkedHashMap<>();

  Tickets(Session session, EventFeed feed, Duration timeout) {
    this.timeout = timeout;
    this.session = session;
    this.feed = feed;
  }

  synchronized void take(Event event) {
    if (event.body() instanceof Event.PermissionAsked asked) {
      ToolRow row = asked.row();
      long ts = event.at().toEpochMilli();
      long ttl = timeout.toMillis();
      String digest = Sha256.hex(row.name() + "\n" + row.arguments());
      tickets.put(row.id(), new Ticket(digest, Instant.ofEpochMilli(ts + ttl), false));
      if (tickets.size() > REMEMBERED) {
        tickets.remove(tickets.keySet().iterator().next());
      }
      feed.add(
          REQUEST,
          seq ->
              Json.write(
                  new Requested(
                      REQUEST,
                      session.id(),
                      seq,
                      ts,
                      row.id(),
                      row.name(),
                      row.preview().title(),
                      new Attribution("ask", "mode"),
                      digest,
                      ts + ttl,
                      ttl)));
    } else if (event.body() instanceof Event.PermissionSettled settled) {
      // The session's clock started a moment before the question was stamped.
      tickets.computeIfPresent(
          settled.id(),
          (id, it) ->
              new Ticket(
                  it.digest(),
                  it.expiresAt(),
                  !settled.allowed() && event.at().plusSeconds(1).isAfter(it.expiresAt())));
      feed.add(
          CLOSED,
          seq ->
              Json.write(
                  new Closed(CLOSED, session.id(), seq, event.at().toEpochMilli(), settled.id())));
    }
  }

  void answer(ToolCallId id, Answer answer) {
    Ticket ticket =
        find(id)
            .orElseThrow(
                () ->
                    new HttpFailure(
                        404, "request_not_found", "This session has no permission request " + id));
    if (ticket.expired()) {
      throw new HttpFailure(
          410, "request_expired", "Nobody answered in time, so the call was denied");
    } else if (!ticket.digest().equals(answer.digest())) {
      throw new HttpFailure(409, "digest_mismatch", "The digest is not that of this request");
    } else if (!session.answer(
        id, answer.verdict() == Verdict.ALLOW ? Decision.ALLOW_ONCE : Decision.DENY)) {
      throw new HttpFailure(
          409, "request_already_resolved", "This request has been answered or withdrawn");
    }
  }

  private synchronized Optional<Ticket> find(ToolCallId id) {
    return Optional.ofNullable(tickets.get(id));
  }
}
