package dev.midturn.session;

import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.MessageId;
import java.util.concurrent.CompletableFuture;

/**
 * A prompt on its way into the conversation.
 *
 * @param fate completes in the session's order, after the message's event. It fails with a {@link
 *     Refusal} if the prompt turns out to be unacceptable. Cancel it to stop waiting: a prompt that
 *     nobody waits for is parked, not handed back, if its turn stops.
 * @param withdrawal takes the prompt back, unless it is too late for that
 */
public record Posting(CompletableFuture<Fate> fate, Runnable withdrawal) {
  /** Whether the prompt got there. */
  public sealed interface Fate {}

  public record Inserted(MessageId messageId) implements Fate {}

  public record NotInserted(Cause cause, String why) implements Fate {}

  /** Why a prompt is not in the conversation. */
  public enum Cause {
    /** It was withdrawn or dropped, or its turn was cancelled. It is handed back. */
    CANCELLED,
    /** Its turn failed or spent its budget. It is handed back. */
    TURN_STOPPED,
    /** The session or its store stopped. It is kept, and a retry with its key delivers it. */
    PARKED
  }
}
