package dev.midturn.concurrent;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that do not keep the process alive. */
public final class Daemons {
  private Daemons() {}

  public static ThreadFactory named(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  @CanIgnoreReturnValue
  public static Thread start(String name, Runnable work) {
    Thread thread = named(name).newThread(work);
    thread.start();
    return thread;
  }

  /** Runs {@code work} on a new thread. The result fails with whatever that throws. */
  public static <T> CompletableFuture<T> call(String name, Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    start(
        name,
        () -> {
          try {
            result.complete(work.call());
          } catch (Throwable failure) {
            result.completeExceptionally(failure);
          }
        });
    return result;
  }

  /** The same, for work that has no result. */
  @CanIgnoreReturnValue
  public static CompletableFuture<Void> run(String name, Runnable work) {
    return CompletableFuture.runAsync(work, task -> start(name, task));
  }

  /** Waits for {@code work} no longer than {@code limit}, and then leaves it running. */
  public static void runFor(Duration limit, String name, Runnable work) {
    run(name, work).completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /** Runs a short {@code task} after {@code delay}. */
  public static void after(Duration delay, Runnable task) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS).execute(task);
  }

  /** Runs tasks one after another, on a thread that ends while there are none. */
  public static ThreadPoolExecutor serial(String name) {
    return new ThreadPoolExecutor(
        0, 1, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
  }
}
