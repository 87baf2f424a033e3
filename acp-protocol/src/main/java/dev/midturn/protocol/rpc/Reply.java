package dev.midturn.protocol.rpc;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request whose work runs on an executor.
 *
 * <p>A {@link Connection} starts the work only once it listens for the answer. Completing a reply
 * therefore sends the response there and then, so the work decides what is written before and after
 * it; with a plain future, a quick answer would be sent later by the reading thread.
 */
public final class Reply<T> extends CompletableFuture<T> {
  private final Executor executor;
  private final Consumer<Reply<T>> work;
  private final @Nullable Runnable onCancelRequest;
  private final AtomicBoolean decided = new AtomicBoolean();

  private Reply(Executor executor, Consumer<Reply<T>> work, @Nullable Runnable onCancelRequest) {
    this.executor = executor;
    this.work = work;
    this.onCancelRequest = onCancelRequest;
  }

  /** Until {@code work} calls {@link #commit}, {@code $/cancel_request} answers with -32800. */
  public static <T> Reply<T> on(Executor executor, Consumer<Reply<T>> work) {
    return new Reply<>(executor, work, null);
  }

  /** {@code $/cancel_request} runs {@code onCancelRequest} on the executor and answers nothing. */
  public static <T> Reply<T> on(
      Executor executor, Consumer<Reply<T>> work, Runnable onCancelRequest) {
    return new Reply<>(executor, work, onCancelRequest);
  }

  /** Rules out cancellation from here on. False if the request was cancelled: then do nothing. */
  public boolean commit() {
    return decided.compareAndSet(false, true);
  }

  void start() {
    executor.execute(
        () -> {
          try {
            work.accept(this);
          } catch (RuntimeException | Error e) {
            completeExceptionally(e);
          }
        });
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (onCancelRequest != null) {
      executor.execute(onCancelRequest);
      return false;
    }
    return commit() && super.cancel(mayInterruptIfRunning);
  }
}
