package dev.midturn.port;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Guarded;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells whatever a step is waiting for to stop. It is raised once and stays raised. */
public final class AbortSignal {
  /** Thrown by work that stopped because its signal was raised. */
  public static final class Aborted extends RuntimeException {
    public Aborted() {
      super("Aborted", null, false, false);
    }
  }

  /** Withdraws a callback. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  private final CountDownLatch raised = new CountDownLatch(1);

  @GuardedBy("this")
  private final List<Runnable> callbacks = new ArrayList<>();

  public void raise() {
    List<Runnable> due;
    synchronized (this) {
      raised.countDown();
      due = List.copyOf(callbacks);
      callbacks.clear();
    }
    due.forEach(callback -> Guarded.run("Stopping a piece of work", callback));
  }

  public boolean isRaised() {
    return raised.getCount() == 0;
  }

  /** Throws {@link Aborted} if the signal has been raised. */
  public void check() {
    if (isRaised()) {
      throw new Aborted();
    }
  }

  /** Runs {@code callback} when the signal is raised, or now if it has been. It must not block. */
  public Registration onRaise(Runnable callback) {
    synchronized (this) {
      if (!isRaised()) {
        callbacks.add(callback);
        return () -> withdraw(callback);
      }
    }
    callback.run();
    return () -> {};
  }

  /** Waits for {@code duration}, or throws {@link Aborted} as soon as the signal is raised. */
  public void sleep(Duration duration) {
    try {
      if (raised.await(duration.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new Aborted();
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Joins {@code future}, or throws {@link Aborted} as soon as the signal is raised. */
  public <T> T await(CompletableFuture<T> future) {
    CompletableFuture<T> wait = future.copy();
    try (Registration registration = onRaise(() -> wait.cancel(false))) {
      return wait.join();
    } catch (CancellationException e) {
      throw new Aborted();
    }
  }

  /** What to throw when a wait is interrupted. The thread stays marked as interrupted. */
  public static Aborted interrupted() {
    Thread.currentThread().interrupt();
    return new Aborted();
  }

  private synchronized void withdraw(Runnable callback) {
    callbacks.remove(callback);
  }
}
