package dev.midturn.front.acp.v2;

import dev.midturn.front.acp.Attachments;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.protocol.v2.PromptV2;
import dev.midturn.session.Posting;
import java.util.concurrent.CompletableFuture;

/**
 * One {@code session/prompt}, from its arrival to its single answer. It lives in its session's
 * queue.
 */
final class V2PromptCall {
  private final PromptV2.Request request;
  private Runnable withdrawal = () -> {};

  V2PromptCall(PromptV2.Request request) {
    this.request = request;
  }

  void send(SessionView view, CompletableFuture<PromptV2.Response> reply) {
    Posting posting = view.post(Attachments.decoded(request.prompt()), request.idempotencyKey());
    withdrawal = posting.withdrawal();
    posting
        .inserted()
        .whenComplete(
            (fate, failure) -> {
              if (fate instanceof Posting.Inserted inserted) {
                reply.complete(new PromptV2.Response(inserted.messageId()));
              } else if (fate instanceof Posting.NotInserted left) {
                reply.completeExceptionally(error(left));
              } else if (failure.getCause()
                  instanceof Refusal refusal) { // Otherwise the client has gone.
                reply.completeExceptionally(refusal);
              }
            });
  }

  /** {@code $/cancel_request} withdraws a prompt that is still held. */
  void withdraw() {
    withdrawal.run();
  }

  private static RpcException error(Posting.NotInserted fate) {
    return switch (fate.cause()) {
      case CANCELLED -> new RpcException(RpcException.REQUEST_CANCELLED, fate.why());
      case TURN_STOPPED ->
          new RpcException(RpcException.INTERNAL_ERROR, fate.why(), "turn_stopped");
      case PARKED -> new RpcException(RpcException.REQUEST_CANCELLED, fate.why(), "parked");
    };
  }
}
