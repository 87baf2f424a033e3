package dev.midturn.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.dialect.KernelEvents;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One session's numbered server-sent events: the latest for replay, and a queue for each reader.
 */
final class EventFeed {
  private static final int REPLAYED = 1_024;

  /** A reader that is this far behind has stopped reading. It is dropped, and can come back. */
  private static final int MAX_BEHIND = 32_768;

  private static final String GAP = "server.replay.gap";

  /** Its data is rendered by the reader's thread. A gap has no number, which is written as 0. */
  record Frame(long seq, String type, LongFunction<String> data) {
    String text() {
      return (type.startsWith("server.") ? "event: " + type + "\n" : "")
          + (seq == 0 ? "" : "id: " + seq + "\n")
          + "data: "
          + data.apply(seq)
          + "\n\n";
    }
  }

  private record Gap(
      String type,
      SessionId sessionId,
      long requestedAfterSeq,
      @Nullable Long oldestRetainedSeq,
      long droppedEvents,
      String reason) {}

  private final SessionId session;
  private final long origin;

  @GuardedBy("this")
  private final Deque<Frame> latest = new ArrayDeque<>();

  @GuardedBy("this")
  private final Map<Reader, List<Frame>> readers = new HashMap<>();

  @GuardedBy("this")
  private long lastSeq;

  @GuardedBy("this")
  private boolean closed;

  /** Numbers its events from {@code origin + 1}. */
  EventFeed(SessionId session, long origin) {
    this.session = session;
    this.origin = origin;
    this.lastSeq = origin;
  }

  void add(KernelEvents.Unnumbered event) {
    add(event.type(), event::json);
  }

  synchronized void add(String type, LongFunction<String> data) {
    Frame frame = new Frame(++lastSeq, type, data);
    latest.add(frame);
    if (latest.size() > REPLAYED) {
      latest.remove();
    }
    readers.values().removeIf(waiting -> waiting.size() >= MAX_BEHIND);
    readers.values().forEach(waiting -> waiting.add(frame));
    notifyAll();
  }

  synchronized long lastSeq() {
    return lastSeq;
  }

  synchronized boolean hasReaders() {
    return !readers.isEmpty();
  }

  /** Starts after event {@code after}; with -1, at the oldest that is kept. */
  synchronized Reader read(long after) {
    long lastDropped = lastSeq - latest.size();
    boolean ahead = after > lastSeq;
    List<Frame> waiting = new ArrayList<>();
    if (ahead || (after >= 0 && after < lastDropped)) {
      Gap gap =
          new Gap(
              GAP,
              session,
              after,
              latest.isEmpty() ? null : lastDropped + 1,
              ahead ? 0 : lastDropped - Math.max(after, origin),
              ahead ? "ahead_of_log" : "evicted");
      waiting.add(new Frame(0, GAP, seq -> Json.write(gap)));
    }
    latest.stream().filter(frame -> ahead || frame.seq() > after).forEach(waiting::add);
    Reader reader = new Reader();
    readers.put(reader, waiting);
    return reader;
  }

  /** Readers get what waits for them, and then the end. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private synchronized Optional<List<Frame>> take(Reader reader, Duration patience)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (List.of().equals(readers.get(reader)) && !closed && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    boolean ending = closed;
    return Optional.ofNullable(readers.replace(reader, new ArrayList<>()))
        .filter(frames -> !(ending && frames.isEmpty()));
  }

  private synchronized void remove(Reader reader) {
    readers.remove(reader);
  }

  final class Reader implements AutoCloseable {
    /** What has come, which is nothing after {@code patience}. Empty when the stream is over. */
    Optional<List<Frame>> next(Duration patience) throws InterruptedException {
      return take(this, patience);
    }

    @Override
    public void close() {
      remove(this);
    }
  }
}
