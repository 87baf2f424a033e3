package dev.midturn.front.terminal.screen;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The one thread that owns the client's state. It runs what others hand it, and draws in between.
 */
public final class UiLoop implements Executor {
  private static final long FRAME_NANOS = TimeUnit.MILLISECONDS.toNanos(16);
  private static final long TICK_MILLIS = 100;
  private static final int MAX_WAITING_UPDATES = 256;

  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_WAITING_UPDATES);
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  /**
   * Hands a task over, but waits while many are queued. So a slow terminal slows the agent's
   * updates, and keys still get through.
   */
  public void executePaced(Runnable task) {
    if (!exit.isDone()) {
      room.acquireUninterruptibly();
      execute(
          () -> {
            room.release();
            task.run();
          });
    }
  }

  /** Ends {@link #run}, from any thread. The first exit code counts. */
  public void quit(int exitCode) {
    exit.complete(exitCode);
    room.release(); // Otherwise a thread could wait for ever on the ended loop.
    execute(() -> {});
  }

  /** Draws at most once a frame, and while {@code animated} also when nothing happens. */
  public int run(Runnable draw, BooleanSupplier animated) throws InterruptedException {
    while (!exit.isDone()) {
      draw.run();
      long nextFrame = System.nanoTime() + FRAME_NANOS;
      Runnable task =
          animated.getAsBoolean() ? tasks.poll(TICK_MILLIS, TimeUnit.MILLISECONDS) : tasks.take();
      while (task != null && !exit.isDone()) {
        task.run();
        long left = nextFrame - System.nanoTime();
        task = left > 0 ? tasks.poll(left, TimeUnit.NANOSECONDS) : null;
      }
    }
    return exit.join();
  }
}
