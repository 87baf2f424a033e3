package dev.midturn.concurrent;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the tasks of one key in the order given, and those of different keys side by side. */
public final class SerialQueues implements AutoCloseable {
  /** Past this the caller waits, so a client that only writes cannot grow our memory. */
  private static final int MAX_WAITING = 1_024;

  private final ExecutorService threads;
  private final Semaphore room = new Semaphore(MAX_WAITING);

  @GuardedBy("this")
  private final Map<Object, Deque<Runnable>> busy = new HashMap<>();

  public SerialQueues(String name) {
    this.threads = Executors.newCachedThreadPool(Daemons.named(name));
  }

  public Executor of(Object key) {
    return task -> add(key, task);
  }

  /** For tasks that have no key of their own. */
  public Executor general() {
    return of(this);
  }

  /** Waits until no task is left, or {@code timeout} has passed. */
  public void drain(Duration timeout) {
    try {
      if (room.tryAcquire(MAX_WAITING, timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        room.release(MAX_WAITING);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Interrupts what is running, drops what waits or comes later, and ends the threads. */
  @Override
  public synchronized void close() {
    threads.shutdownNow();
    for (Deque<Runnable> waiting : busy.values()) {
      room.release(waiting.size());
      waiting.clear();
    }
  }

  private void add(Object key, Runnable task) {
    room.acquireUninterruptibly();
    synchronized (this) {
      if (threads.isShutdown()) {
        room.release();
      } else if (busy.containsKey(key)) {
        busy.get(key).add(task);
      } else {
        threads.execute(() -> run(key, task));
        busy.put(key, new ArrayDeque<>());
      }
    }
  }

  private void run(Object key, Runnable first) {
    for (Runnable task = first; task != null; task = next(key)) {
      Guarded.run("A queued task", task);
      room.release();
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
