package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Tracks the requests whose answers decide what the next key means. Keys are held until those have
 * come.
 */
public final class AwaitedAnswers {
  private static final Duration SLOW_ANSWER = Duration.ofMillis(500);

  private final Executor loop;
  private final TranscriptView transcript;
  private int count;
  private long since;

  public AwaitedAnswers(Executor loop, TranscriptView transcript) {
    this.loop = loop;
    this.transcript = transcript;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** Whether keys have waited for so long that they would seem lost. */
  public boolean isSlow() {
    return count > 0 && System.nanoTime() - since > SLOW_ANSWER.toNanos();
  }

  /** Runs {@code answered} on the loop. A failure goes into the transcript. */
  public <T> void await(CompletableFuture<T> request, Consumer<T> answered) {
    await(
        request,
        answered,
        failure -> {
          if (!reason(failure).equals("turn_closed")) {
            transcript.notice(Style.BAD, describe(failure));
          }
        });
  }

  /** Runs {@code answered} or {@code failed} on the loop. */
  public <T> void await(
      CompletableFuture<T> request, Consumer<T> answered, Consumer<Throwable> failed) {
    count++;
    since = System.nanoTime();
    request.whenCompleteAsync(
        (answer, failure) -> {
          count--;
          if (failure == null) {
            answered.accept(answer);
          } else {
            failed.accept(failure);
          }
        },
        loop);
  }

  /** The agent's name for why it refused; empty if it gave none. */
  static String reason(Throwable failure) {
    return failure instanceof RpcException error ? requireNonNullElse(error.reason(), "") : "";
  }

  public static String describe(Throwable thrown) {
    Throwable failure = RpcException.unwrap(thrown);
    return requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
