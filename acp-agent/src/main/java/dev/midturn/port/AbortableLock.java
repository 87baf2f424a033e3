package dev.midturn.port;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** A lock that is granted in the order of asking, and whose wait an {@link AbortSignal} ends. */
public final class AbortableLock {
  private final AtomicReference<CompletableFuture<Void>> last =
      new AtomicReference<>(CompletableFuture.completedFuture(null));

  /** Closing the result frees the lock. Any thread may do that, and more than once. */
  public AbortSignal.Registration acquire(AbortSignal abort) {
    CompletableFuture<Void> released = new CompletableFuture<>();
    CompletableFuture<Void> before = last.getAndSet(released);
    AbortSignal.Registration release = () -> before.thenRun(() -> released.complete(null));
    try {
      var unused = abort.await(before);
      return release;
    } catch (AbortSignal.Aborted e) {
      release.close();
      throw e;
    }
  }
}
