package dev.midturn.tool.search;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * One run over the workspace, which an abort or a time limit ends at once.
 *
 * <p>It has a thread of its own, so neither a stalled disk nor a backtracking pattern holds up the
 * turn. A {@link StoppablePattern} matches against {@link #guard}ed text, which is how that thread
 * is stopped.
 */
final class TimedScan {
  static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  @FunctionalInterface
  interface Job {
    void run(TimedScan scan) throws ToolException;
  }

  private record Guarded(String text, TimedScan scan) implements CharSequence {

    @Override
    public char charAt(int index) {
      scan.check();
      return text.charAt(index);
    }

    @Override
    public int length() {
      scan.check();
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /**
   * When all of these threads are busy, the walking thread does the work itself, so it cannot run
   * ahead.
   */
  private final ExecutorService helpers =
      new ThreadPoolExecutor(
          0,
          Runtime.getRuntime().availableProcessors(),
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Daemons.named("scan"),
          new ThreadPoolExecutor.CallerRunsPolicy());

  private final List<CompletableFuture<Void>> parts = new ArrayList<>();
  private volatile boolean stopped;

  private TimedScan() {}

  /** Returns false if {@code job} ran out of time. */
  static boolean run(Job job, Duration limit, AbortSignal abort) throws ToolException {
    TimedScan scan = new TimedScan();
    CompletableFuture<Boolean> finished =
        Daemons.call(
            "scan",
            () -> {
              job.run(scan);
              scan.parts.forEach(CompletableFuture::join);
              return true;
            });
    try {
      return abort.await(
          finished.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS));
    } catch (CompletionException e) {
      if (e.getCause() instanceof StackOverflowError) {
        throw new ToolException(
            "The pattern repeats a group too often for a long line. Use a character class"
                + " such as [ab]* in place of (a|b)*.");
      } else if (e.getCause() instanceof ToolException failure) {
        throw failure;
      }
      throw e;
    } finally {
      scan.stopped = true;
      scan.helpers.shutdown();
    }
  }

  /** Runs a part of the job on another core. Only the job's own thread may call this. */
  void fork(Runnable part) {
    parts.add(CompletableFuture.runAsync(part, helpers));
  }

  /** Throws once the scan has been aborted or has timed out, which ends the job. */
  void check() {
    if (stopped) {
      throw new AbortSignal.Aborted();
    }
  }

  CharSequence guard(String text) {
    return new Guarded(text, this);
  }
}
