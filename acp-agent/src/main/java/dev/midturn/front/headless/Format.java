package dev.midturn.front.headless;

/** What a headless run writes to stdout. */
public enum Format {
  /** The final answer. */
  TEXT,
  /** One object with the final answer and how the turn ended. */
  JSON,
  /** One record on each line, as things happen. */
  STREAM_JSON
}
