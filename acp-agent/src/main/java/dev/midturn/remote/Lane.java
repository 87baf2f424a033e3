package dev.midturn.remote;

import dev.midturn.concurrent.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs an editor's requests one at a time, in wire order, off the reading thread. */
final class Lane implements Executor {
  /** Past this the reader waits, so an editor that only writes cannot grow our memory. */
  private static final int MAX_WAITING = 1_024;

  private final Semaphore room = new Semaphore(MAX_WAITING);
  private final ThreadPoolExecutor thread = Daemons.serial("remote");

  Lane() {
    thread.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void execute(Runnable task) {
    room.acquireUninterruptibly();
    thread.execute(
        () -> {
          try {
            task.run();
          } finally {
            room.release();
          }
        });
  }

  /** Lets what waits run until {@code deadline}, and then interrupts it. */
  void close(Instant deadline) {
    thread.shutdown();
    try {
      var unused =
          thread.awaitTermination(
              Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.shutdownNow();
  }
}
