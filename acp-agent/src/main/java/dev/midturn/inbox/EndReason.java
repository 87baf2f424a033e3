package dev.midturn.inbox;

/** Why a turn ended. */
public enum EndReason {
  COMPLETED,
  /** Cancelled while it waited for the model. */
  ABORTED_STREAMING,
  /** Cancelled during a tool call, a command or a permission question. */
  ABORTED_TOOLS,
  /** Its session was closed, or its process ended. */
  SHUTDOWN,
  MODEL_ERROR,
  PROMPT_TOO_LONG,
  INTERNAL_ERROR,
  MAX_REQUESTS,
  MAX_SECONDS,
  MAX_TOKENS,
  MAX_COST,
  /** The last response was cut off by the model's output limit. */
  OUTPUT_LIMIT,
  REFUSAL,
  GOAL_BLOCKED;

  public boolean isCancellation() {
    return this == ABORTED_STREAMING || this == ABORTED_TOOLS || this == SHUTDOWN;
  }
}
