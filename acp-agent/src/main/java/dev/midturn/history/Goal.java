package dev.midturn.history;

import org.jspecify.annotations.Nullable;

/**
 * An objective that the agent pursues until a verifier accepts the result.
 *
 * @param tokenLimit what {@code tokensUsed} may reach before the goal is {@link
 *     State#BUDGET_LIMITED}
 */
public record Goal(
    String objective, State state, @Nullable Long tokenLimit, long tokensUsed, int rejections) {
  public enum State {
    ACTIVE,
    VERIFYING,
    PAUSED,
    BLOCKED,
    BUDGET_LIMITED,
    COMPLETE
  }

  public static Goal start(String objective, @Nullable Long tokenLimit) {
    return new Goal(objective, State.ACTIVE, tokenLimit, 0, 0);
  }

  public boolean isPursued() {
    return state == State.ACTIVE || state == State.VERIFYING;
  }

  public boolean isOverBudget() {
    return tokenLimit != null && tokensUsed >= tokenLimit;
  }

  public Goal in(State next) {
    return new Goal(objective, next, tokenLimit, tokensUsed, rejections);
  }

  public Goal spending(long tokens) {
    return new Goal(objective, state, tokenLimit, tokensUsed + tokens, rejections);
  }

  public Goal rejected() {
    return new Goal(objective, State.ACTIVE, tokenLimit, tokensUsed, rejections + 1);
  }

  /** Active again with fresh counters, and without a limit that was spent. */
  public Goal resumed() {
    return start(objective, isOverBudget() ? null : tokenLimit);
  }
}
