package dev.midturn.journal;

import dev.midturn.concurrent.Guarded;
import dev.midturn.inbox.Refusal;
import dev.midturn.session.Event;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a cursor's events to a reader, on a thread that the reader may hold for as long as it
 * likes.
 *
 * <p>A front also writes answers, which must come at the right place among the events: a receipt
 * before its echo, a turn's result after its text. It gives them to {@link #then} from inside the
 * session's order.
 */
public final class Feed implements AutoCloseable {
  /** How a reader that has fallen behind gets the deltas that wait for it. */
  public enum Backlog {
    ONE_BY_ONE,
    /** Those of one message come as fewer and longer ones, each with the number of its last. */
    JOINED
  }

  /** Runs after the event {@code seq}, and after the first {@code liveEvents} live events. */
  private record Action(long seq, long liveEvents, Runnable work) {
    boolean isDueAt(long reachedSeq, long reachedLiveEvents) {
      return seq < reachedSeq || (seq == reachedSeq && liveEvents <= reachedLiveEvents);
    }
  }

  /**
   * This many events within {@link #BATCH_NANOS} are a burst, which is faster than models write.
   */
  private static final int BURST_EVENTS = 32;

  private static final long BATCH_NANOS = 1_000_000;

  private final Journal journal;
  private final Backlog backlog;
  private final Executor threads;
  private final Consumer<Event> listener;
  private final Queue<Action> actions = new ConcurrentLinkedQueue<>();

  /** How many calls to {@link #wake} are unhandled. The thread runs until there are none. */
  private final AtomicInteger wakes = new AtomicInteger(1);

  private final Cursor cursor;
  private volatile boolean closed;
  private long countedFrom;
  private long countedSince = System.nanoTime();

  private Feed(
      Journal journal,
      long after,
      Cursor.Reader reader,
      Backlog backlog,
      Executor threads,
      Consumer<Event> listener) {
    this.journal = journal;
    this.backlog = backlog;
    this.threads = threads;
    this.listener = listener;
    this.cursor = journal.cursor(after, reader, this::wake);
    this.countedFrom = cursor.position();
  }

  /** Feeds {@code listener} all that follows the event {@code after}. */
  public static Feed start(
      Journal journal,
      long after,
      Cursor.Reader reader,
      Backlog backlog,
      Executor threads,
      Consumer<Event> listener) {
    Feed feed = new Feed(journal, after, reader, backlog, threads, listener);
    threads.execute(feed::run);
    return feed;
  }

  /** Runs {@code action} on the feed's thread, after the events so far and before any later one. */
  public void then(Runnable action) {
    actions.add(new Action(journal.lastSeq(), cursor.liveEventsOffered(), action));
    wake();
  }

  /**
   * As {@link #then(Runnable)}, but if the feed has nothing else to do, {@code atOnce} may run the
   * action on this thread and save a hand-over. It returns whether it has, and must not wait.
   */
  public void then(Runnable action, Predicate<Runnable> atOnce) {
    if (!wakes.compareAndSet(0, 1)) {
      then(action);
      return;
    }
    try {
      if (!atOnce.test(action)) {
        then(action);
      }
    } finally {
      if (wakes.decrementAndGet() > 0) {
        threads.execute(this::run);
      }
    }
  }

  /** As {@link #then(Runnable)}, for an action that only changes what the reader remembers. */
  public void note(Runnable action) {
    then(
        action,
        quick -> {
          quick.run();
          return true;
        });
  }

  /** Completes when the reader has had all the events and actions so far. */
  public CompletableFuture<Void> drained() {
    CompletableFuture<Void> drained = new CompletableFuture<>();
    then(() -> drained.complete(null));
    return drained;
  }

  /** Ends the events. Actions still run. */
  @Override
  public void close() {
    closed = true;
    cursor.close();
    wake();
  }

  private void wake() {
    if (wakes.getAndIncrement() == 0) {
      threads.execute(this::run);
    }
  }

  private void run() {
    for (int seen = wakes.get(); seen > 0; seen = wakes.addAndGet(-seen)) {
      for (Event next = next(); next != null; next = next()) {
        if (next.body() instanceof Event.Live) {
          runActions(next.seq(), cursor.liveEventsRead() - 1);
        } else {
          runActions(next.seq() - 1, Long.MAX_VALUE);
        }
        Event event = backlog == Backlog.JOINED ? joined(next) : next;
        if (!closed) {
          Guarded.run("A reader", () -> listener.accept(event));
        }
      }
      runActions(closed ? Long.MAX_VALUE : cursor.position(), cursor.liveEventsRead());
      pauseDuringBurst();
    }
  }

  /** Waking this thread for each event of a burst would cost more than handling them in batches. */
  private void pauseDuringBurst() {
    long now = System.nanoTime();
    if (cursor.position() - countedFrom >= BURST_EVENTS) {
      LockSupport.parkNanos(BATCH_NANOS);
    } else if (now - countedSince < BATCH_NANOS) {
      return;
    }
    countedFrom = cursor.position();
    countedSince = now;
  }

  /** Joins the deltas that wait for a reader that is behind, but never across an action. */
  private Event joined(Event first) {
    Action due = actions.peek();
    return cursor.backlog() < BURST_EVENTS
        ? first
        : cursor.join(first, due == null ? Long.MAX_VALUE : due.seq());
  }

  private @Nullable Event next() {
    try {
      return closed ? null : cursor.poll();
    } catch (Refusal unreadable) {
      // The reader is told of the gap, and goes on with what is in memory.
      cursor.skipTo(journal.snapshot().settled());
      return new Event(
          cursor.position(),
          journal.now(),
          null,
          new Event.Notice("Some updates are missing here. " + unreadable.getMessage()),
          false);
    }
  }

  private void runActions(long seq, long liveEvents) {
    while (!actions.isEmpty() && actions.element().isDueAt(seq, liveEvents)) {
      Guarded.run("An answer", actions.remove().work());
    }
  }
}
