package dev.midturn.journal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Refusal;
import dev.midturn.session.Event;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One reader's place in a journal. It gives each stored event and each delta once, in order. One
 * thread at a time reads it.
 */
public final class Cursor implements AutoCloseable {
  /** Who reads. */
  public enum Reader {
    /** It ends with this process. */
    LOCAL,
    /** It may come back after a restart, so it is shown only what a kill cannot take back. */
    REMOTE
  }

  /** About the bytes of events that may wait for the reader, besides the first. */
  private static final long MAX_WAITING = 1 << 20;

  private static final int EVENT_OVERHEAD = 128;
  private static final int MAX_JOINED_CHARS = 4_096;

  private final Journal journal;
  private final Reader reader;
  private final Runnable onNews;
  private final Deque<Event> taken = new ArrayDeque<>();
  private long position;
  private long liveEventsRead;

  /** Only the holder of the session's lock touches this. */
  private boolean wakeIsDue;

  @GuardedBy("this")
  private List<Event> waiting = new ArrayList<>();

  @GuardedBy("this")
  private long waitingSize;

  @GuardedBy("this")
  private boolean behind;

  @GuardedBy("this")
  private long liveEventsOffered;

  Cursor(Journal journal, long position, boolean behind, Reader reader, Runnable onNews) {
    this.journal = journal;
    this.position = position;
    this.behind = behind;
    this.reader = reader;
    this.onNews = onNews;
  }

  /** The number of the last event that was read. */
  public long position() {
    return position;
  }

  /**
   * The next event; null if there is none yet.
   *
   * @throws Refusal if the cursor is behind and the store cannot be read
   */
  public @Nullable Event poll() {
    if (taken.isEmpty()) {
      take();
    }
    Event event = taken.poll();
    if (event != null) {
      position = event.seq();
      liveEventsRead += event.body() instanceof Event.Live ? 1 : 0;
    }
    return event;
  }

  /**
   * Waits until there may be more to read, or {@code timeout} has passed. False if there never will
   * be.
   */
  public synchronized boolean await(Duration timeout) throws InterruptedException {
    if (!hasMore() && !journal.isClosed()) {
      TimeUnit.NANOSECONDS.timedWait(this, timeout.toNanos());
    }
    return hasMore() || !journal.isClosed();
  }

  @Override
  public void close() {
    journal.remove(this);
  }

  /** How many events are at hand without a wait or a read. */
  int backlog() {
    return taken.size();
  }

  /**
   * Joins {@code first}, the event that was just read, with the deltas at hand that go on with it,
   * up to the event {@code last}.
   */
  Event join(Event first, long last) {
    Event joined =
        DeltaRun.take(first, taken, run -> run.lastSeq() < last && run.length() < MAX_JOINED_CHARS)
            .map(DeltaRun::asEvent)
            .orElse(first);
    position = joined.seq();
    return joined;
  }

  /** How many live events this cursor has been given. They have no number of their own. */
  synchronized long liveEventsOffered() {
    return liveEventsOffered;
  }

  long liveEventsRead() {
    return liveEventsRead;
  }

  /** Gives up on the events up to {@code seq}. */
  void skipTo(long seq) {
    position = Math.max(position, seq);
  }

  synchronized void offer(Event event) {
    if (behind) {
      return;
    }
    boolean first = waiting.isEmpty();
    waiting.add(event);
    liveEventsOffered += event.body() instanceof Event.Live ? 1 : 0;
    if (first) {
      wakeIsDue = true;
      return;
    }
    waitingSize += EVENT_OVERHEAD + size(event.body());
    if (waitingSize > MAX_WAITING) {
      behind = true;
      takeWaiting();
    }
  }

  /** The cursor skips the live events that it has missed, and is given the {@code latest} few. */
  synchronized void caughtUp(int latest) {
    liveEventsRead = liveEventsOffered;
    liveEventsOffered += latest;
    behind = false;
  }

  /** Tells the reader of what has been offered, unless it has been told of some already. */
  void wakeIfDue() {
    if (wakeIsDue) {
      wakeIsDue = false;
      wake();
    }
  }

  void wake() {
    synchronized (this) {
      notifyAll();
    }
    onNews.run();
  }

  @GuardedBy("this")
  private boolean hasMore() {
    return behind || !waiting.isEmpty() || !taken.isEmpty();
  }

  private void take() {
    List<Event> events = unlessBehind();
    taken.addAll(events == null ? journal.catchUp(this, position) : events);
    if (taken.isEmpty() && events == null) {
      take(); // More may have come since it caught up.
    } else if (reader == Reader.REMOTE && !taken.isEmpty()) {
      journal.saveThrough(taken.getLast().seq());
    }
  }

  private synchronized @Nullable List<Event> unlessBehind() {
    return behind ? null : takeWaiting();
  }

  @CanIgnoreReturnValue
  @GuardedBy("this")
  private List<Event> takeWaiting() {
    List<Event> events = waiting;
    waiting = new ArrayList<>();
    waitingSize = 0;
    return events;
  }

  /** The size of those parts of an event that can be large. */
  private static long size(Event.Body body) {
    if (body instanceof Event.Delta delta) {
      return delta.text().length();
    } else if (body instanceof Event.ToolProgress progress) {
      return progress.output().length();
    } else if (body instanceof Event.ToolFinished finished) {
      return finished.output().length() + finished.row().size();
    } else if (body instanceof Event.UserMessage message) {
      return Contents.size(message.content());
    } else if (body instanceof Event.InputChanged changed) {
      return changed.input().text().length();
    } else if (body instanceof Event.QueueChanged changed) {
      return changed.queue().inputs().stream().mapToLong(input -> input.text().length()).sum();
    }
    return body instanceof Event.Notice notice ? notice.text().length() : 0;
  }
}
