package dev.midturn.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import dev.midturn.wire.V1Event;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's latest turns, for polling. More than one is kept because a client may still be
 * reading a turn when the next one starts.
 */
final class TurnLogs {
  private static final int MAX_TURNS = 16;
  private static final long MAX_CHARS = 8L * Bodies.MIB;

  @GuardedBy("this")
  private final Deque<TurnLog> logs = new ArrayDeque<>();

  /** Set while a prompt is being sent: what the session says meanwhile is said to that prompt. */
  @GuardedBy("this")
  private @Nullable List<Event.Notice> answers;

  @GuardedBy("this")
  private boolean closed;

  /** Sends a prompt. A command that answers at once gets a log too, which is complete. */
  TurnId send(Session session, String prompt, TurnLog.Style style) {
    return session.inOrder(
        () -> {
          List<Event.Notice> said = new ArrayList<>();
          collectAnswers(said);
          try {
            Turn turn = session.send(prompt);
            begin(turn, style, said);
            return turn.id();
          } finally {
            collectAnswers(null);
          }
        });
  }

  synchronized void joinedLate(TurnId turn) {
    add(new TurnLog(turn, TurnLog.Style.DEFAULT));
  }

  synchronized void take(Event event) {
    TurnId turn = event.turnId();
    if (answers != null && event.body() instanceof Event.Notice notice) {
      answers.add(notice);
    } else if (turn != null) {
      find(log -> log.id().equals(turn))
          .orElseGet(() -> add(new TurnLog(turn, TurnLog.Style.DEFAULT)))
          .take(event.body());
      trim();
      notifyAll();
    }
  }

  /** The latest log that is {@code wanted}. */
  synchronized Optional<TurnLog> find(Predicate<TurnLog> wanted) {
    for (TurnLog log : logs) {
      if (wanted.test(log)) {
        return Optional.of(log);
      }
    }
    return Optional.empty();
  }

  /** The running turn, or else the last one. */
  synchronized Optional<TurnLog> current() {
    return find(log -> !log.isComplete()).or(() -> find(log -> true));
  }

  synchronized Optional<ToolCallId> question(String id) {
    return logs.stream()
        .flatMap(log -> log.asked().stream())
        .filter(asked -> asked.id().equals(id))
        .map(TurnLog.Asked::call)
        .findFirst();
  }

  /** Waits up to {@code patience} for the first event after {@code cursor} in the chosen log. */
  V1Event poll(Supplier<Optional<TurnLog>> choice, long cursor, Duration patience)
      throws InterruptedException {
    return await(choice, cursor, patience).map(Supplier::get).orElseGet(V1Event.None::new);
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private synchronized Optional<Supplier<V1Event>> await(
      Supplier<Optional<TurnLog>> choice, long cursor, Duration patience)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      Optional<Supplier<V1Event>> event = choice.get().flatMap(log -> log.after(cursor));
      long left = deadline - System.nanoTime();
      if (event.isPresent() || left <= 0 || closed) {
        return event;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  private synchronized void collectAnswers(@Nullable List<Event.Notice> into) {
    answers = into;
  }

  private synchronized void begin(Turn turn, TurnLog.Style style, List<Event.Notice> said) {
    TurnLog log = add(new TurnLog(turn.id(), style));
    said.forEach(log::take);
    if (turn.outcome().isDone()) {
      log.end(turn.outcome().join());
    }
    trim();
    notifyAll();
  }

  @CanIgnoreReturnValue
  @GuardedBy("this")
  private TurnLog add(TurnLog log) {
    logs.addFirst(log);
    return log;
  }

  @GuardedBy("this")
  private void trim() {
    long room = MAX_CHARS;
    int kept = 0;
    for (Iterator<TurnLog> newestFirst = logs.iterator(); newestFirst.hasNext(); ) {
      TurnLog log = newestFirst.next();
      if (log.isComplete() && (room <= 0 || kept++ >= MAX_TURNS)) {
        newestFirst.remove();
      } else {
        log.shrinkTo(room);
        room -= log.size();
      }
    }
  }
}
