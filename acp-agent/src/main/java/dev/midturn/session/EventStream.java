package dev.midturn.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.protocol.id.TurnId;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Numbers a session's events and hands them to its listeners, under the session's lock. */
final class EventStream {
  private final ReentrantLock lock;
  private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();

  /** A listener may call the session, so events can arise while one is being handed out. */
  @GuardedBy("lock")
  private final Deque<Event> undelivered = new ArrayDeque<>();

  /** What has happened since history last grew, for a listener that joins in mid-step. */
  @GuardedBy("lock")
  private final List<Event> unsaved = new ArrayList<>();

  @GuardedBy("lock")
  private long seq;

  @GuardedBy("lock")
  private @Nullable TurnId running;

  EventStream(ReentrantLock lock) {
    this.lock = lock;
  }

  boolean hasListeners() {
    return !listeners.isEmpty();
  }

  void notice(String text) {
    emit(new Event.Notice(text));
  }

  void emit(Event.Body body) {
    lock.lock();
    try {
      if (body instanceof Event.TurnStarted started) {
        running = started.turnId();
      }
      Event event = new Event(++seq, Instant.now(), running, body);
      if (body instanceof Event.TurnEnded) {
        running = null;
      }
      remember(event);
      undelivered.add(event);
      if (undelivered.size() == 1) {
        for (; !undelivered.isEmpty(); undelivered.remove()) {
          deliver(undelivered.element());
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Adds a listener, which first hears the step in progress with its open question. */
  Subscription subscribe(Consumer<Event> listener) {
    lock.lock();
    try {
      List.copyOf(unsaved).forEach(listener);
      listeners.add(listener);
      return () -> listeners.remove(listener);
    } finally {
      lock.unlock();
    }
  }

  @GuardedBy("lock")
  private void remember(Event event) {
    Event.Body body = event.body();
    if (body instanceof Event.TextDelta
        || body instanceof Event.ThoughtDelta
        || body instanceof Event.ToolProposed
        || body instanceof Event.PermissionAsked
        || body instanceof Event.ToolStarted) {
      unsaved.add(event);
    } else if (body instanceof Event.PermissionSettled) {
      unsaved.removeIf(earlier -> earlier.body() instanceof Event.PermissionAsked);
    } else if (body instanceof Event.ResponseSaved
        || body instanceof Event.ToolFinished
        || body instanceof Event.TurnEnded) {
      unsaved.clear();
    }
  }

  private void deliver(Event event) {
    for (Consumer<Event> listener : listeners) {
      try {
        listener.accept(event);
      } catch (RuntimeException | AssertionError e) {
        System.getLogger(Session.class.getName())
            .log(System.Logger.Level.ERROR, "A listener failed", e);
      }
    }
  }
}
