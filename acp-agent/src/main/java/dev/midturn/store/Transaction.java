package dev.midturn.store;

import static java.util.Objects.requireNonNull;

import dev.midturn.inbox.Tables;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One caller's work for the store. Another thread may run it, while the caller waits. */
final class Transaction<T> {
  enum Access {
    READ,
    UNSYNCED_WRITE,
    WRITE
  }

  private final Access access;
  private final Function<Tables, T> work;
  private final CompletableFuture<Void> summons = new CompletableFuture<>();
  private volatile @Nullable Supplier<T> outcome;

  Transaction(Access access, Function<Tables, T> work) {
    this.access = access;
    this.work = work;
  }

  Access access() {
    return access;
  }

  /** Does the work, and returns an action that hands its caller the result after the commit. */
  Runnable run(Tables tables) {
    T result = work.apply(tables);
    return () -> end(() -> result);
  }

  /** Does nothing if it has ended already. */
  void fail(RuntimeException failure) {
    end(
        () -> {
          throw failure;
        });
  }

  boolean hasEnded() {
    return outcome != null;
  }

  /** Waits until it has ended or {@link #wake} is called. */
  void await() {
    summons.join();
  }

  void wake() {
    summons.complete(null);
  }

  T result() {
    return requireNonNull(outcome).get();
  }

  private void end(Supplier<T> how) {
    if (!hasEnded()) {
      outcome = how;
      wake();
    }
  }
}
