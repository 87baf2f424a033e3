package dev.midturn.journal;

import dev.midturn.concurrent.Guarded;
import dev.midturn.session.Event;
import dev.midturn.session.Subscription;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The listeners that hear each event in the session's order, under its lock. */
final class Listeners {
  private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();

  /** A listener may call the session, so events can arise while one is being handed out. */
  private final Deque<Event> undelivered = new ArrayDeque<>();

  private final AtomicInteger observers = new AtomicInteger();

  boolean hasSubscribers() {
    return listeners.size() > observers.get();
  }

  /** Adds a listener that is the session's own, and never leaves. */
  void addObserver(Consumer<Event> observer) {
    observers.incrementAndGet();
    listeners.add(event -> tell(observer, event));
  }

  /**
   * Adds a listener, which first hears {@code earlier}, and then only what follows the event {@code
   * seq}.
   */
  Subscription add(List<Event> earlier, long seq, Consumer<Event> listener) {
    Consumer<Event> joined =
        event -> {
          if (event.seq() > seq || event.body() instanceof Event.Live) {
            tell(listener, event);
          }
        };
    listeners.add(joined);
    earlier.forEach(event -> tell(listener, event));
    return () -> listeners.remove(joined);
  }

  void deliver(List<Event> events) {
    if (listeners.isEmpty()) {
      return;
    }
    boolean outermost = undelivered.isEmpty();
    undelivered.addAll(events);
    for (; outermost && !undelivered.isEmpty(); undelivered.remove()) {
      for (Consumer<Event> listener : listeners) {
        listener.accept(undelivered.element());
      }
    }
  }

  private static void tell(Consumer<Event> listener, Event event) {
    Guarded.run("A listener", () -> listener.accept(event));
  }
}
