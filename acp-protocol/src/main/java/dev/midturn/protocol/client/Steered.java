package dev.midturn.protocol.client;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;

/** What came of a {@link Steer}. */
public sealed interface Steered {
  /** The agent has it. After a retry it may have been consumed or discarded already. */
  record Accepted(InputId id, MidturnInput.State state) implements Steered {}

  /** The agent does not have it, and nothing else was sent in its place. */
  record Refused(Reason reason, String message) implements Steered {}

  /**
   * The agent may or may not have it. Pass {@code retry} to {@link AgentClient#steer(Steer)}, on
   * this connection or a new one that has loaded the session.
   */
  record Uncertain(Steer retry, String message) implements Steered {}

  enum Reason {
    /**
     * No turn is running, or not the one that it was meant for. Prompt if the user still wants it.
     */
    NO_TURN,
    /** The agent advertises no dialect that can carry it. */
    UNSUPPORTED,
    /** The agent turned it down, for the cause in the message: a full queue, say. */
    REJECTED,
    /** The agent held it, and has handed it back: it was dropped, or its turn stopped first. */
    HANDED_BACK,
    /** The agent has gone or does not answer, so it was not sent. */
    UNREACHABLE
  }
}
