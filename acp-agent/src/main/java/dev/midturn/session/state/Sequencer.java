package dev.midturn.session.state;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Puts a session's changes in one order, and reports the queue after each. */
public final class Sequencer {
  private final ReentrantLock lock;
  private final QueueWatch queue;

  /** How deeply the lock's holder has nested its changes. */
  private int depth;

  public Sequencer(ReentrantLock lock, QueueWatch queue) {
    this.lock = lock;
    this.queue = queue;
  }

  public <T> T call(Supplier<T> change) {
    lock.lock();
    try {
      depth++;
      return change.get();
    } finally {
      leave();
    }
  }

  public void run(Runnable change) {
    call(
        () -> {
          change.run();
          return true;
        });
  }

  /** As {@link #run}, but gives up, and returns false, if the session stays busy for that long. */
  public boolean tryRun(Duration timeout, Runnable change) {
    try {
      if (!lock.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    try {
      run(change);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Only the outermost change reports, so a front's receipt comes before the news of the queue. */
  private void leave() {
    try {
      if (--depth == 0) {
        queue.publish();
      }
    } finally {
      lock.unlock();
    }
  }
}
