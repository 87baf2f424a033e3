package dev.midturn.session;

import dev.midturn.protocol.id.TurnId;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The answer to a prompt. A slash command that is answered at once, by a notice, has an id of its
 * own and an outcome that is already complete.
 *
 * @param outcome never fails; it completes in the session's order, after the turn's last event
 */
public record Turn(TurnId id, CompletableFuture<Outcome> outcome) {
  /** A turn under a fresh id, which has not answered yet. */
  public static Turn next(Clock clock) {
    TurnId id =
        new TurnId(
            clock.instant().getEpochSecond()
                + "_"
                + ThreadLocalRandom.current().nextLong(1, 1_000_000_000_000L));
    return new Turn(id, new CompletableFuture<>());
  }
}
