package dev.midturn.conformance.support;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Events in the order they happened. Nothing is removed, so a wait cannot miss one. */
public final class Log<T> {
  @GuardedBy("this")
  private final List<T> events = new ArrayList<>();

  @GuardedBy("this")
  private final List<Consumer<T>> listeners = new ArrayList<>();

  @GuardedBy("this")
  private @Nullable String ending;

  public synchronized void add(T event) {
    events.add(event);
    listeners.forEach(listener -> listener.accept(event));
    notifyAll();
  }

  /** Says that no more will come and why, which fails every wait that is not yet met. */
  public synchronized void end(String why) {
    ending = why;
    notifyAll();
  }

  /** Hands {@code listener} every event so far, then each new one on the thread that adds it. */
  public synchronized void follow(Consumer<T> listener) {
    events.forEach(listener);
    listeners.add(listener);
  }

  public synchronized int size() {
    return events.size();
  }

  public synchronized List<T> all() {
    return List.copyOf(events);
  }

  public T await(String what, Predicate<T> wanted) {
    return await(what, 0, wanted);
  }

  /** The first event at or after position {@code from} that is {@code wanted}. */
  public synchronized T await(String what, int from, Predicate<T> wanted) {
    long deadline = Wait.deadline();
    for (int next = from; ; next++) {
      while (next >= events.size()) {
        if (ending != null) {
          throw new AssertionError("waited for " + what + ", but " + ending);
        }
        try {
          TimeUnit.NANOSECONDS.timedWait(this, Wait.nanosLeft(deadline, what));
        } catch (InterruptedException e) {
          throw Wait.interrupted(e);
        }
      }
      if (wanted.test(events.get(next))) {
        return events.get(next);
      }
    }
  }
}
