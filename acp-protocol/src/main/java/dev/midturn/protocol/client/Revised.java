package dev.midturn.protocol.client;

/** What came of a change to an input that waited. {@code message} is the agent's word on it. */
public record Revised(Result result, String message) {
  public enum Result {
    /** It is changed, or dropped. */
    DONE,
    /** The model has it already, or the command has started. Nothing was changed. */
    TOO_LATE,
    /** It has changed or gone since it was listed. Nothing was changed. */
    STALE,
    /** The agent turned the change down. */
    REJECTED,
    /** No answer came. The queue's next listing shows what happened. */
    UNCERTAIN
  }
}
