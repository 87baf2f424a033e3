package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.model.http.Diagnosis;
import dev.midturn.model.http.Failure;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The waits between the attempts at one request. */
final class Retries {
  /** Long enough for a provider's usual outage, or for a local server to load its model. */
  static final Duration TIMEOUT = Duration.ofMinutes(5);

  private static final long FIRST_WAIT_MILLIS = 500;
  private static final long LONGEST_WAIT_MILLIS = 30_000;
  private static final int MAX_GARBLED = 2;

  /** After this many retries, our back-off applies even if the server asks for a shorter wait. */
  private static final int TRUSTED_WAITS = 4;

  private static final Duration SECOND = Duration.ofSeconds(1);

  private Duration timeout;
  private int retries;
  private int garbled;

  Retries(Duration timeout) {
    this.timeout = timeout;
  }

  /** How long to wait before the next attempt; nothing if there is to be none. */
  Optional<Duration> next(Diagnosis diagnosis) {
    Failure failure = diagnosis.failure();
    Duration own = backOff();
    Duration asked = requireNonNullElse(failure.retryAfter(), own);
    Duration wait = retries < TRUSTED_WAITS || asked.compareTo(own) > 0 ? asked : own;
    if (!diagnosis.isPassing()
        || wait.compareTo(timeout) >= 0
        || (failure.kind() == Failure.Kind.GARBLED && ++garbled > MAX_GARBLED)) {
      return Optional.empty();
    }
    retries++;
    timeout = timeout.minus(wait);
    return Optional.of(wait);
  }

  /** Announces the retry, and counts down to it. */
  void await(Duration wait, String why, Model.Listener listener, AbortSignal abort) {
    listener.retrying(
        String.format(
            Locale.ROOT, "%s Retry %d in %.1f s.", why, retries, wait.toMillis() / 1000.0));
    if (wait.compareTo(SECOND) <= 0) {
      abort.sleep(wait);
      return;
    }
    for (Duration left = wait; !left.isZero(); ) {
      long seconds = left.plus(SECOND).minusNanos(1).toSeconds();
      listener.countdown(seconds);
      Duration after = Duration.ofSeconds(seconds - 1);
      abort.sleep(left.minus(after));
      left = after;
    }
    listener.countdown(0);
  }

  /** Doubles each time, less a random part so that sessions do not all return at once. */
  private Duration backOff() {
    long millis = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << Math.min(retries, 16));
    return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 4));
  }
}
