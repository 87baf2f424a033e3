package dev.midturn.front.remote.zcoder;

import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The families of ACP methods, which differ in the JSON-RPC error that a status becomes. */
enum MethodFamily {
  /** Standard methods never answer -32000, because editors would show a login screen. */
  STANDARD(RpcException.NOT_FOUND, RpcException.INVALID_REQUEST, "turn_in_progress"),
  QUEUE(RpcException.INVALID_PARAMS, RpcException.QUEUE_CONFLICT, null);

  private final int notFound;
  private final int conflict;
  private final @Nullable String usualConflict;

  MethodFamily(int notFound, int conflict, @Nullable String usualConflict) {
    this.notFound = notFound;
    this.conflict = conflict;
    this.usualConflict = usualConflict;
  }

  /** Runs {@code work} in {@code queue}, unless its request has been withdrawn by then. */
  <T> Reply<T> answer(Executor queue, String known, Consumer<Reply<T>> work) {
    return Reply.on(
        queue,
        reply -> {
          if (reply.commit()) {
            translating(known, () -> work.accept(reply));
          }
        });
  }

  /** Runs the work of a notification, whose failure there is nobody to tell. */
  static void quietly(Runnable request) {
    try {
      request.run();
    } catch (ZcoderClient.Refused | RetryPolicy.GaveUp | RpcException e) {
      // It came too late, or the server has gone, which the next request that waits will report.
    }
  }

  /** {@code known} says what became of the request if the server has gone. */
  void translating(String known, Runnable work) {
    try {
      work.run();
    } catch (RetryPolicy.GaveUp e) {
      throw e.knowing(known);
    } catch (ZcoderClient.Refused e) {
      String message = e.problem.error();
      String reason = e.problem.reason();
      throw switch (e.status) {
        case 400, 413 -> RpcException.invalidParams(message);
        case 404 -> new RpcException(notFound, message);
        case 409 -> new RpcException(conflict, message, reason == null ? usualConflict : reason);
        default -> new RpcException(RpcException.INTERNAL_ERROR, message, reason);
      };
    }
  }
}
