package dev.midturn.front.server.tansr;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.journal.Cursor;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes a session's events to one client, on its request's thread and at its pace. */
record EventSubscriber(Session session, EventIds ids, List<String> excluded, OutputStream out) {
  private static final String GAP = "server.replay.gap";

  private record Gap(
      String type,
      SessionId sessionId,
      long requestedAfterSeq,
      long oldestRetainedSeq,
      long droppedEvents,
      String reason) {}

  /**
   * Writes all that follows the event {@code after}, until the session closes or the client leaves.
   */
  void stream(long after) throws IOException, InterruptedException {
    write("retry: 3000\n\n");
    if (!streamIfKnown(after)) {
      write(
          new SseFrame(
                  0,
                  GAP,
                  () ->
                      Json.write(
                          new Gap(GAP, session.id(), after, EventIds.CREATED, 0, "ahead_of_log")))
              .text());
      streamIfKnown(0);
    }
  }

  /** False if the session has had no such event. */
  @CanIgnoreReturnValue
  private boolean streamIfKnown(long after) throws IOException, InterruptedException {
    EventIds.Counter counter = ids.upToId(session.id(), after);
    try (Cursor cursor = session.read(counter.seq(), Cursor.Reader.REMOTE)) {
      if (after < EventIds.CREATED) {
        send(counter.created());
      }
      long quietSince = System.nanoTime();
      do {
        for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
          for (SseFrame frame : counter.count(event)) {
            if (frame.id() > after) {
              send(frame);
            }
          }
        }
        if (counter.id() < after) {
          return false;
        }
        if (System.nanoTime() - quietSince >= ServerConfig.HEARTBEAT.toNanos()) {
          write(": hb\n\n");
          quietSince = System.nanoTime();
        }
        out.flush();
      } while (cursor.await(ServerConfig.HEARTBEAT));
    }
    return true;
  }

  private void send(SseFrame frame) throws IOException {
    if (excluded.stream().noneMatch(frame.type()::startsWith)) {
      write(frame.text());
    }
  }

  private void write(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }
}
