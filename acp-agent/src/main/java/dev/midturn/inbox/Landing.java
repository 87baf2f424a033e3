package dev.midturn.inbox;

/** When a pending input will enter the conversation, as the queue stands. */
public enum Landing {
  NOW,
  BEFORE_NEXT_CHANGE,
  AFTER_STEP,
  AFTER_TASK,
  AFTER_COMMAND,
  OWN_TASK,
  PARKED,
  /** It is a command that has started. */
  RUNNING
}
