package dev.midturn.front.terminal;

/** What Esc does with queued input. */
public enum Escape {
  /** Goes on with it at once. */
  SEND,
  /** Returns it to the editor. */
  RESTORE
}
