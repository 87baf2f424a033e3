package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.protocol.client.Steer.Route;
import dev.midturn.protocol.client.Steered.Reason;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.ConnectionClosedException;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Ties a steer to one dialect and one turn, and repeats it there while its fate is unknown. */
final class Steering {
  private static final int ATTEMPTS = 3;

  private final Routes routes;
  private final @Nullable Dialect best;
  private final Duration patience;

  /** {@code patience} is how long one request may go unanswered. */
  Steering(Connection connection, @Nullable Dialect best, Duration patience) {
    this.routes = new Routes(connection);
    this.best = best;
    this.patience = patience;
  }

  CompletableFuture<Steered> steer(Steer steer) {
    Route route = steer.route();
    if (route != null) {
      return route.dialect() == Dialect.SESSION_STEERING
          ? completedFuture(
              new Steered.Uncertain(
                  steer, "This agent's steering has no id, so a retry could add it twice"))
          : attempt(steer, route, 1, true);
    } else if (best == null) {
      return completedFuture(
          new Steered.Refused(Reason.UNSUPPORTED, "This agent takes no input while it works"));
    } else if (steer.mode() == MidturnInput.Mode.FOLLOW_UP && !best.hasFollowUps()) {
      return completedFuture(
          new Steered.Refused(Reason.UNSUPPORTED, "This agent takes no follow-ups"));
    } else if (!steer.attachments().isEmpty() && best != Dialect.MIDTURN) {
      return completedFuture(
          new Steered.Refused(Reason.UNSUPPORTED, "This agent takes only text while it works"));
    }
    return inTime(routes.find(best, steer.sessionId()))
        .thenCompose(
            found ->
                found
                    .map(open -> attempt(steer.along(open), open, 1, false))
                    .orElse(completedFuture(Routes.NO_TURN)))
        // Only the look-up can fail, and then nothing has been sent.
        .exceptionally(failure -> new Steered.Refused(Reason.REJECTED, describe(cause(failure))));
  }

  /** {@code sentBefore} if an earlier attempt may have arrived. */
  private CompletableFuture<Steered> attempt(
      Steer steer, Route route, int number, boolean sentBefore) {
    return inTime(routes.send(steer, route))
        .exceptionallyCompose(
            thrown -> {
              Throwable failure = cause(thrown);
              if (failure instanceof RpcException error && isRefusal(error, sentBefore)) {
                return completedFuture(
                    "turn_closed".equals(error.reason())
                        ? Routes.NO_TURN
                        : new Steered.Refused(Reason.REJECTED, error.getMessage()));
              }
              return number < ATTEMPTS
                      && route.dialect() != Dialect.SESSION_STEERING
                      && !(failure instanceof ConnectionClosedException)
                  ? attempt(steer, route, number + 1, true)
                  : completedFuture(new Steered.Uncertain(steer, describe(failure)));
            });
  }

  /**
   * Whether the agent surely does not have the steer. An internal error may be a relay's lost
   * connection. Of an earlier attempt, only the queue knows: it looks the id up before it refuses.
   */
  private static boolean isRefusal(RpcException error, boolean sentBefore) {
    if (sentBefore) {
      return error.code() == RpcException.QUEUE_CONFLICT
          && !"store_unavailable".equals(error.reason());
    }
    return error.code() != RpcException.INTERNAL_ERROR || error.reason() != null;
  }

  private <T> CompletableFuture<T> inTime(CompletableFuture<T> request) {
    return request.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static Throwable cause(Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }

  private static String describe(Throwable failure) {
    return failure instanceof TimeoutException
        ? "The agent did not answer in time"
        : requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
