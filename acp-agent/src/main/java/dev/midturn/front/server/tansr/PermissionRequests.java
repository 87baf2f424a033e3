package dev.midturn.front.server.tansr;

import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.shared.Sha256;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.ToolRow;
import java.time.Duration;
import java.util.Optional;

/** A session's permission questions as tansr's requests, each with a digest of what is asked. */
final class PermissionRequests {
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

  private PermissionRequests() {}

  /** The control frame for an event that opens or closes a question. */
  static Optional<SseFrame> frame(SessionId session, Event event, long id, Duration timeout) {
    long ts = event.at().toEpochMilli();
    long ttl = timeout.toMillis();
    if (event.body() instanceof Event.PermissionAsked asked) {
      ToolRow row = asked.row();
      return Optional.of(
          new SseFrame(
              id,
              REQUEST,
              () ->
                  Json.write(
                      new Requested(
                          REQUEST,
                          session,
                          id,
                          ts,
                          row.id(),
                          row.name(),
                          row.preview().title(),
                          new Attribution("ask", "mode"),
                          digest(row),
                          ts + ttl,
                          ttl))));
    } else if (event.body() instanceof Event.PermissionSettled settled) {
      return Optional.of(
          new SseFrame(
              id, CLOSED, () -> Json.write(new Closed(CLOSED, session, id, ts, settled.id()))));
    }
    return Optional.empty();
  }

  static void answer(Session session, ToolCallId id, Answer answer) {
    Event asked =
        session
            .findLast(Event.PermissionAsked.class, it -> it.row().id().equals(id))
            .orElseThrow(
                () ->
                    new HttpFailure(
                        404, "request_not_found", "This session has no permission request " + id));
    if (!session.isAsking(id)
        && session
            .findLast(Event.PermissionSettled.class, it -> it.id().equals(id))
            .filter(settled -> ((Event.PermissionSettled) settled.body()).timedOut())
            .isPresent()) {
      throw new HttpFailure(
          410, "request_expired", "Nobody answered in time, so the call was denied");
    } else if (!digest(((Event.PermissionAsked) asked.body()).row()).equals(answer.digest())) {
      throw new HttpFailure(409, "digest_mismatch", "The digest is not that of this request");
    } else if (!session.answer(
        id, answer.verdict() == Verdict.ALLOW ? Decision.ALLOW_ONCE : Decision.DENY)) {
      throw new HttpFailure(
          409, "request_already_resolved", "This request has been answered or withdrawn");
    }
  }

  private static String digest(ToolRow row) {
    return Sha256.hex(row.name() + "\n" + row.arguments());
  }
}
