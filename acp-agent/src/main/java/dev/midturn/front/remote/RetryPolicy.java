package dev.midturn.front.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Paces the attempts to reach one server, and decides for all of them when to give up. */
public final class RetryPolicy {
  /** A server that has never answered is more likely mistyped than restarting. */
  private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /** The server cannot be reached. The caller adds what that means for its request. */
  public static final class GaveUp extends RuntimeException {
    private GaveUp(String message, Throwable cause) {
      super(message, cause);
    }

    public RpcException knowing(String known) {
      return RpcException.internalError(getMessage() + " " + known);
    }
  }

  private final ServerAddress target;
  private final Supplier<Duration> timeout;

  @GuardedBy("this")
  private boolean everHeard;

  @GuardedBy("this")
  private @Nullable Instant since;

  @GuardedBy("this")
  private Instant lastFailure = Instant.EPOCH;

  @GuardedBy("this")
  private int outagesEnded;

  public RetryPolicy(ServerAddress target, Supplier<Duration> timeout) {
    this.target = target;
    this.timeout = timeout;
  }

  public synchronized void heard() {
    everHeard = true;
    if (since != null) {
      outagesEnded++;
      since = null;
    }
  }

  /** How many outages have ended. The server may have restarted in any of them. */
  public synchronized int outagesEnded() {
    return outagesEnded;
  }

  /** Counts and paces the attempts of one request. */
  public final class Tries {
    private final Instant first = Instant.now();
    private Duration pause = SHORTEST_PAUSE;

    /** Waits for the next try, twice as long each time, or throws {@link GaveUp}. */
    public void failed(Throwable failure) {
      pause(Collections.min(List.of(pause, timeLeft(first, failure).plus(SHORTEST_PAUSE))));
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  public Tries begin() {
    return new Tries();
  }

  private synchronized Duration timeLeft(Instant firstTry, Throwable failure) {
    // Requests that were waiting during the same outage give up together. A later one starts its
    // own timeout.
    if (since == null
        || firstTry.isBefore(since)
        || firstTry.isAfter(lastFailure.plus(LONGEST_PAUSE.multipliedBy(2)))) {
      since = firstTry;
    }
    lastFailure = Instant.now();
    Duration lasted = Duration.between(since, lastFailure);
    Duration left = (everHeard ? timeout.get() : FIRST_TIMEOUT).minus(lasted);
    if (left.isNegative()) {
      throw new GaveUp(
          everHeard
              ? "The server at %s has not answered for %d s (%s)."
                  .formatted(target, lasted.toSeconds(), describe(failure))
              : "Cannot reach a server at %s (%s).".formatted(target, describe(failure)),
          failure);
    }
    return left;
  }

  public static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** The result of network I/O, which is abandoned after {@code limit}. */
  public static <T> T await(CompletableFuture<T> io, Duration limit) throws IOException {
    try {
      return io.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw new IOException("timed out", e);
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      if (!io.isDone()) {
        io.cancel(true);
      }
    }
  }

  private static RpcException interrupted() {
    Thread.currentThread().interrupt();
    return new RpcException(
        RpcException.REQUEST_CANCELLED,
        "The connection is closing. A running turn goes on at the server");
  }

  private static String describe(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException) {
        return "its certificate is not trusted for this name; see --ca-cert";
      } else if (cause instanceof UnknownHostException) {
        return "unknown host";
      }
    }
    return failure instanceof ConnectException
        ? "nothing accepts connections there"
        : requireNonNullElse(failure.getMessage(), "the connection broke");
  }
}
