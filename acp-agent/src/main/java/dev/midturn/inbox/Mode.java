package dev.midturn.inbox;

/** When an input is delivered. */
public enum Mode {
  /** After the current step, before the next model request (D1). */
  STEER,
  /** When the current task has ended (D2). */
  FOLLOW_UP
}
