package dev.midturn.inbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import org.jspecify.annotations.Nullable;

/** A request was turned down and changed nothing. The message names the cause and the way out. */
public final class Refusal extends RuntimeException {
  public enum Reason {
    /** Empty, unsupported or malformed. */
    INVALID,
    /** No turn is open. */
    TURN_CLOSED,
    /** Another turn than the one named is open. */
    TURN_MISMATCH,
    TURN_IN_PROGRESS,
    INPUT_CONFLICT,
    QUEUE_FULL,
    RECEIPT_LIMIT,
    UNKNOWN_INPUT,
    ALREADY_CONSUMED,
    ALREADY_STARTED,
    UNKNOWN_SESSION,
    SESSION_IN_USE,
    NO_MODEL,
    STORE_UNAVAILABLE
  }

  private final Reason reason;

  public Refusal(Reason reason, String message) {
    this(reason, message, null);
  }

  public Refusal(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public static Refusal invalid(String message) {
    return new Refusal(Reason.INVALID, message);
  }

  public static Refusal unavailable(String message, @Nullable Throwable cause) {
    return new Refusal(Reason.STORE_UNAVAILABLE, message, cause);
  }

  public static Refusal unknownSession(SessionId id) {
    return new Refusal(Reason.UNKNOWN_SESSION, "Unknown session: " + id);
  }

  public static Refusal unknownInput(InputId id) {
    return new Refusal(Reason.UNKNOWN_INPUT, "This session has no input " + id);
  }

  /** For a request that is meant for a turn that is not the {@code open} one. */
  public static Refusal notOpen(@Nullable TurnId open) {
    return open == null
        ? new Refusal(Reason.TURN_CLOSED, "No turn is running; send a prompt instead")
        : new Refusal(Reason.TURN_MISMATCH, "That turn is not running; the running one is " + open);
  }

  public Reason reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
