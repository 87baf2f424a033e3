package dev.midturn.session;

import dev.midturn.history.Spending;
import dev.midturn.inbox.EndReason;
import org.jspecify.annotations.Nullable;

/**
 * How a turn ended, and what it spent.
 *
 * @param error what went wrong and what to fix, if the reason is a failure
 */
public record Outcome(EndReason reason, @Nullable String error, Spending spending) {
  static Outcome of(EndReason reason) {
    return new Outcome(reason, null, Spending.NONE);
  }
}
