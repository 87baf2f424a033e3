package dev.midturn.inbox;

/** How far a steer cuts into the step in progress. Each does all that the one before it does. */
public enum Timing {
  /** The response and all of its calls finish first. */
  AFTER_BATCH,
  /** No further call with a side effect starts until the model has read it (H1). */
  HOLD,
  /** The response ends where it is, and a running command goes on as a job (H7). */
  NOW;

  public boolean isAtLeast(Timing other) {
    return compareTo(other) >= 0;
  }
}
