package dev.midturn.front.acp;

import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import java.util.function.Consumer;

/** Which JSON-RPC error a refusal is, for each family of methods. */
public enum Errors {
  /**
   * Standard methods answer -32000 only for sign-in, because editors show a login screen for it.
   */
  STANDARD(RpcException.NOT_FOUND, RpcException.INTERNAL_ERROR),
  /** {@code _zcoder/} and {@code _midturn/}. */
  QUEUE(RpcException.INVALID_PARAMS, RpcException.QUEUE_CONFLICT),
  /** {@code _tansr.com/} and {@code _session/steering}. */
  OTHER_DIALECT(RpcException.INVALID_PARAMS, RpcException.INTERNAL_ERROR);

  private final int unknownSession;
  private final int conflict;

  Errors(int unknownSession, int conflict) {
    this.unknownSession = unknownSession;
    this.conflict = conflict;
  }

  /** The same work, with its refusals translated. */
  public <T> Consumer<Reply<T>> translating(Consumer<Reply<T>> work) {
    return reply -> {
      try {
        work.accept(reply);
      } catch (Refusal refusal) {
        throw translate(refusal);
      }
    };
  }

  /** The same, unless the request has been cancelled. Once the work begins, it no longer can be. */
  public <T> Consumer<Reply<T>> committing(Consumer<Reply<T>> work) {
    return translating(
        reply -> {
          if (reply.commit()) {
            work.accept(reply);
          }
        });
  }

  public Throwable translate(Throwable failure) {
    return failure instanceof Refusal refusal ? translate(refusal) : failure;
  }

  private RpcException translate(Refusal refusal) {
    String message = refusal.getMessage();
    String reason = Json.nameOf(refusal.reason());
    return switch (refusal.reason()) {
      case INVALID -> RpcException.invalidParams(message);
      case UNKNOWN_SESSION -> new RpcException(unknownSession, message);
      case NO_MODEL -> new RpcException(RpcException.INTERNAL_ERROR, message, reason);
      case TURN_IN_PROGRESS, SESSION_IN_USE ->
          new RpcException(RpcException.INVALID_REQUEST, message, reason);
      case TURN_MISMATCH ->
          new RpcException(conflict, message, Json.nameOf(Refusal.Reason.TURN_CLOSED));
      case TURN_CLOSED,
          INPUT_CONFLICT,
          QUEUE_FULL,
          RECEIPT_LIMIT,
          UNKNOWN_INPUT,
          ALREADY_CONSUMED,
          ALREADY_STARTED,
          STORE_UNAVAILABLE ->
          new RpcException(conflict, message, reason);
    };
  }
}
