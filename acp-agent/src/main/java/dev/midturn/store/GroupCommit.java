package dev.midturn.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lets the threads of a process share one connection, and those that write at once share one sync.
 *
 * <p>A thread that finds the store free leads: it runs its own transaction and all that wait, and
 * then wakes one that has come since to lead next. So a lone caller switches no thread, and a crowd
 * or a slow disk makes the batches larger and not the queue longer.
 */
final class GroupCommit {
  private final Consumer<List<Transaction<?>>> runner;

  @GuardedBy("this")
  private List<Transaction<?>> waiting = new ArrayList<>();

  @GuardedBy("this")
  private boolean led;

  /** {@code runner} ends every transaction of a batch, or throws. */
  GroupCommit(Consumer<List<Transaction<?>>> runner) {
    this.runner = runner;
  }

  <T> T run(Transaction<T> own) {
    if (!joinAsLeader(own)) {
      own.await();
    }
    if (!own.hasEnded()) {
      lead(takeWaiting());
    }
    return own.result();
  }

  private void lead(List<Transaction<?>> batch) {
    try {
      runner.accept(batch);
    } catch (RuntimeException | Error e) {
      RuntimeException failure =
          e instanceof RuntimeException it ? it : new IllegalStateException(e);
      batch.forEach(transaction -> transaction.fail(failure));
    } finally {
      handOver();
    }
  }

  private synchronized boolean joinAsLeader(Transaction<?> own) {
    waiting.add(own);
    boolean free = !led;
    led = true;
    return free;
  }

  private synchronized List<Transaction<?>> takeWaiting() {
    List<Transaction<?>> batch = waiting;
    waiting = new ArrayList<>();
    return batch;
  }

  private synchronized void handOver() {
    led = !waiting.isEmpty();
    if (led) {
      waiting.get(0).wake();
    }
  }
}
