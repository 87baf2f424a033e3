package dev.midturn.session.state;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Puts a session's changes in one order, and reports the queue after each. */
public final class Sequencer {
  private final ReentrantLock lock;
  private final QueueWatch queue;

  /** How many changes the lock's holder is inside. */
  private int depth;

  Sequencer(ReentrantLock lock, QueueWatch queue) {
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
