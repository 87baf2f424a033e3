package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.protocol.client.Steer.Route;
import dev.midturn.protocol.client.Steered.Reason;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.ConnectionClosedException;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ties a steer to one dialect and one turn, and repeats it there while its fate is unknown. */
final class Steering {
  private static final int ATTEMPTS = 3;
  private static final int REMEMBERED = 1_024;
  private static final Route AS_PROMPT = new Route(Dialect.PROMPT, null, null);

  private final Routes routes;
  private final @Nullable Dialect best;
  private final Duration timeout;

  /**
   * Where the latest steers went, so that one that is given again is a retry and no new message.
   */
  private final Map<InputId, Route> sent = Collections.synchronizedMap(new LinkedHashMap<>());

  /** {@code timeout} is how long one request may go unanswered. */
  Steering(Connection connection, @Nullable Dialect best, Duration timeout) {
    this.routes = new Routes(connection);
    this.best = best;
    this.timeout = timeout;
  }

  CompletableFuture<Steered> steer(Steer steer) {
    return repeated(steer).or(() -> unsupported(best, steer)).orElseGet(() -> toOpenTurn(steer));
  }

  /** Sends it as a prompt of version 2, whose key is its id. */
  CompletableFuture<Steered> send(Steer message) {
    return repeated(message)
        .or(() -> unsupported(Dialect.PROMPT, message))
        .orElseGet(() -> first(message, AS_PROMPT));
  }

  private Optional<CompletableFuture<Steered>> repeated(Steer steer) {
    return Optional.ofNullable(steer.route() == null ? sent.get(steer.id()) : steer.route())
        .map(
            route ->
                route.dialect() == Dialect.SESSION_STEERING
                    ? completedFuture(
                        new Steered.Uncertain(
                            steer.along(route),
                            "This agent's steering has no id, so a retry could add it twice"))
                    : attempt(steer.along(route), route, 1, true));
  }

  private static Optional<CompletableFuture<Steered>> unsupported(
      @Nullable Dialect dialect, Steer steer) {
    return (dialect == null ? Optional.of("input while it works") : dialect.lackFor(steer))
        .map(
            lack ->
                completedFuture(
                    new Steered.Refused(Reason.UNSUPPORTED, "This agent takes no " + lack)));
  }

  private CompletableFuture<Steered> toOpenTurn(Steer steer) {
    Dialect dialect = requireNonNull(best);
    return inTime(routes.find(dialect, steer.sessionId()))
        .thenCompose(
            found ->
                found
                    .map(open -> first(steer, open))
                    .orElseGet(() -> unlessKnown(dialect, steer, Routes.NO_TURN)))
        // Only a look-up can fail, and then nothing has been added.
        .exceptionally(
            thrown -> {
              Throwable failure = RpcException.unwrap(thrown);
              return new Steered.Refused(
                  Failures.isVerdict(failure) ? Reason.REJECTED : Reason.UNREACHABLE,
                  Failures.describe(failure));
            });
  }

  /** An earlier connection may have delivered the same steer to a turn that is over. */
  private CompletableFuture<Steered> unlessKnown(Dialect dialect, Steer steer, Steered otherwise) {
    return inTime(routes.lookUp(dialect, steer))
        .thenApply(
            state ->
                state.<Steered>map(it -> new Steered.Accepted(steer.id(), it)).orElse(otherwise));
  }

  private CompletableFuture<Steered> first(Steer steer, Route route) {
    synchronized (sent) {
      sent.put(steer.id(), route);
      if (sent.size() > REMEMBERED) {
        sent.remove(sent.keySet().iterator().next());
      }
    }
    return attempt(steer.along(route), route, 1, false)
        .whenComplete(
            (result, failure) -> {
              if (result instanceof Steered.Refused) {
                sent.remove(steer.id()); // A retry may go to a later turn.
              }
            });
  }

  /** {@code sentBefore} if an earlier attempt may have arrived. */
  private CompletableFuture<Steered> attempt(
      Steer steer, Route route, int number, boolean sentBefore) {
    CompletableFuture<Steered> request = routes.send(steer, route);
    // A prompt is answered only when it is delivered, however long that takes.
    return (route.dialect() == Dialect.PROMPT ? request : inTime(request))
        .exceptionallyCompose(
            thrown -> {
              Throwable failure = RpcException.unwrap(thrown);
              Steered uncertain = new Steered.Uncertain(steer, Failures.describe(failure));
              if (failure instanceof RpcException error && isRefusal(error, sentBefore)) {
                return "input_conflict".equals(error.reason())
                    ? unlessKnown(route.dialect(), steer, refusal(error))
                        .exceptionally(unknown -> uncertain)
                    : completedFuture(refusal(error));
              }
              return number < ATTEMPTS && isWorthRepeating(route, failure)
                  ? attempt(steer, route, number + 1, true)
                  : completedFuture(uncertain);
            });
  }

  /**
   * Whether the agent surely does not have the steer. After an earlier attempt only a refusal by
   * the queue proves that, because the queue looks the id up first.
   */
  private static boolean isRefusal(RpcException error, boolean sentBefore) {
    if (sentBefore && !isHandedBack(error)) {
      return error.code() == RpcException.QUEUE_CONFLICT
          && !"store_unavailable".equals(error.reason());
    }
    return Failures.isVerdict(error) && !isParked(error);
  }

  private static Steered refusal(RpcException error) {
    if ("turn_closed".equals(error.reason())) {
      return Routes.NO_TURN;
    }
    return new Steered.Refused(
        isHandedBack(error) ? Reason.HANDED_BACK : Reason.REJECTED, error.getMessage());
  }

  private static boolean isHandedBack(RpcException error) {
    return error.code() == RpcException.REQUEST_CANCELLED || "turn_stopped".equals(error.reason());
  }

  /** The agent is stopping, and keeps the prompt for a retry. */
  private static boolean isParked(Throwable failure) {
    return failure instanceof RpcException error && "parked".equals(error.reason());
  }

  private static boolean isWorthRepeating(Route route, Throwable failure) {
    return route.dialect() != Dialect.SESSION_STEERING
        && !(failure instanceof ConnectionClosedException)
        && !isParked(failure);
  }

  private <T> CompletableFuture<T> inTime(CompletableFuture<T> request) {
    return request.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
  }
}
