package dev.midturn.acp;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import dev.midturn.protocol.id.SessionId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs tasks of one key in the order given, and tasks of different keys side by side. */
final class Lanes {
  /** Past this the reader waits, so a client that only writes cannot grow our memory. */
  private static final int MAX_WAITING = 1_024;

  private final Executor threads = Executors.newCachedThreadPool(Daemons.named("acp-lane"));
  private final Semaphore room = new Semaphore(MAX_WAITING);

  @GuardedBy("this")
  private final Map<Object, Deque<Runnable>> busy = new HashMap<>();

  Executor of(SessionId session) {
    return task -> add(session, task);
  }

  /** For requests that name no session. */
  Executor general() {
    return task -> add(this, task);
  }

  void drain(Duration patience) {
    try {
      if (room.tryAcquire(MAX_WAITING, patience.toMillis(), TimeUnit.MILLISECONDS)) {
        room.release(MAX_WAITING);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void add(Object key, Runnable task) {
    room.acquireUninterruptibly();
    synchronized (this) {
      Deque<Runnable> waiting = busy.get(key);
      if (waiting != null) {
        waiting.add(task);
        return;
      }
      busy.put(key, new ArrayDeque<>());
    }
    threads.execute(() -> run(key, task));
  }

  private void run(Object key, Runnable first) {
    for (Runnable task = first; task != null; task = next(key)) {
      try {
        task.run();
      } catch (RuntimeException e) {
        System.getLogger(Lanes.class.getName())
            .log(System.Logger.Level.ERROR, "A notification failed", e);
      } finally {
        room.release();
      }
    }
  }

  private synchronized @Nullable Runnable next(Object key) {
    Runnable task = requireNonNull(busy.get(key)).poll();
    if (task == null) {
      busy.remove(key);
    }
    return task;
  }
}
