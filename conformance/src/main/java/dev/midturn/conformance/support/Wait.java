package dev.midturn.conformance.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits. One that runs out is a failed assertion that names what did not happen. */
public final class Wait {
  /**
   * How long any wait may last. It suits a loaded machine, since only a failing run waits this
   * long.
   */
  public static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final Duration POLL = Duration.ofMillis(5);

  private Wait() {}

  /** Polls for what sends no event, such as a file that a command writes. */
  public static void until(String what, BooleanSupplier condition) {
    long deadline = deadline();
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(Math.min(POLL.toNanos(), nanosLeft(deadline, what)));
    }
  }

  public static <T> T of(String what, Future<T> future) {
    try {
      return future.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw timedOut(what);
    } catch (ExecutionException e) {
      throw new AssertionError("waited for " + what + ": " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Runs {@code task} on a thread that does not keep the JVM alive. */
  public static CompletableFuture<Void> inBackground(String name, Runnable task) {
    return CompletableFuture.runAsync(
        task,
        work -> {
          Thread thread = new Thread(work, name);
          thread.setDaemon(true);
          thread.start();
        });
  }

  static long deadline() {
    return System.nanoTime() + TIMEOUT.toNanos();
  }

  static long nanosLeft(long deadline, String what) {
    long left = deadline - System.nanoTime();
    if (left <= 0) {
      throw timedOut(what);
    }
    return left;
  }

  public static AssertionError interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new AssertionError("interrupted", cause);
  }

  private static AssertionError timedOut(String what) {
    return new AssertionError("waited " + TIMEOUT.toSeconds() + " s for " + what);
  }
}
