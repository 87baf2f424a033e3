package dev.midturn.session;

import dev.midturn.protocol.id.MessageId;
import java.util.concurrent.CompletableFuture;

/**
 * A prompt on its way into the conversation. Both futures complete in the session's order.
 *
 * @param inserted completes after the message's event, or when it is clear that there will be none.
 *     It fails with a {@link dev.midturn.inbox.Refusal} if the prompt turns out to be unacceptable.
 * @param ended how the turn that took the prompt ended; a cancellation if no turn took it
 * @param withdrawal takes the prompt back, unless it is too late for that
 */
public record Posting(
    CompletableFuture<Fate> inserted, CompletableFuture<Outcome> ended, Runnable withdrawal) {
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
