package dev.midturn.concurrent;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Repeats short tasks on one thread. A task that throws is logged, and runs again on time. */
public final class Ticker implements AutoCloseable {
  private final String name;
  private final ScheduledThreadPoolExecutor thread;

  public Ticker(String name) {
    this.name = name;
    this.thread =
        new ScheduledThreadPoolExecutor(
            1, Daemons.named(name), new ThreadPoolExecutor.DiscardPolicy());
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Runs {@code task} until the result is cancelled or this is closed. */
  @CanIgnoreReturnValue
  public Future<?> every(Duration interval, Runnable task) {
    return thread.scheduleWithFixedDelay(
        () -> Guarded.run("A task of " + name, task),
        interval.toNanos(),
        interval.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
