package dev.midturn.session;

import dev.midturn.history.Spending;
import dev.midturn.inbox.EndReason;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a turn ended, and what it spent.
 *
 * @param error what went wrong and what to fix, if the reason is a failure
 */
public record Outcome(EndReason reason, @Nullable String error, Spending spending) {
  public static Outcome of(EndReason reason) {
    return new Outcome(reason, null, Spending.NONE);
  }

  /** How to tell somebody who was not there; empty if the turn simply completed. */
  public Optional<String> description() {
    return Optional.ofNullable(
        switch (reason) {
          case COMPLETED -> null;
          case MODEL_ERROR, PROMPT_TOO_LONG, INTERNAL_ERROR -> "The turn failed: " + error;
          case ABORTED_STREAMING, ABORTED_TOOLS -> "The turn was cancelled.";
          case SHUTDOWN -> "The turn stopped when its agent did.";
          case MAX_REQUESTS, MAX_SECONDS, MAX_TOKENS, MAX_COST ->
              "The turn stopped: it had spent its budget.";
          case OUTPUT_LIMIT -> "The response was cut off by the model's output limit.";
          case REFUSAL -> "The model refused to go on.";
          case GOAL_BLOCKED -> "The goal was blocked.";
        });
  }
}
