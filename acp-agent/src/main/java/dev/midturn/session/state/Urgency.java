package dev.midturn.session.state;

import dev.midturn.concurrent.Guarded;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Timing;
import dev.midturn.port.AbortSignal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** How far the step in progress has to make way for the steers that wait, as last seen. */
public final class Urgency {
  private record Watcher(Timing threshold, Runnable action) {}

  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
  private volatile InputQueue queue = new InputQueue(null, List.of());

  public boolean isAtLeast(Timing threshold) {
    return queue.hasSteer(threshold);
  }

  /**
   * Runs {@code action} when a steer of this timing or more waits, or now if one does. It must not
   * block, and may run more than once.
   */
  @SuppressWarnings("ReferenceEquality") // This registration, and no equal one.
  public AbortSignal.Registration when(Timing threshold, Runnable action) {
    Watcher watcher = new Watcher(threshold, action);
    watchers.add(watcher);
    if (isAtLeast(threshold)) {
      action.run();
    }
    return () -> watchers.removeIf(other -> other == watcher);
  }

  void see(InputQueue latest) {
    queue = latest;
    for (Watcher watcher : watchers) {
      if (latest.hasSteer(watcher.threshold())) {
        Guarded.run("Making way for a steer", watcher.action());
      }
    }
  }
}
