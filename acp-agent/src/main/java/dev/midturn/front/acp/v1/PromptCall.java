package dev.midturn.front.acp.v1;

import dev.midturn.front.acp.Attachments;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Mode;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.Prompt.StopReason;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Outcome;
import dev.midturn.session.Posting;
import dev.midturn.session.SessionHandle;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One {@code session/prompt}, from its arrival to its single answer. It lives in its session's
 * queue.
 */
final class PromptCall {
  private final Prompt.Request request;
  private Runnable withdrawal = () -> {};

  PromptCall(Prompt.Request request) {
    this.request = request;
  }

  void send(SessionView view, CompletableFuture<Prompt.Response> reply) {
    SessionHandle session = view.session();
    Prompt.StreamingBehavior behavior = request.streamingBehavior();
    boolean busy = session.openTurn().isPresent();
    InputId inputId = InputId.random();
    List<ContentBlock> prompt = Attachments.decoded(request.prompt());
    Mode mode =
        behavior == null
            ? null
            : behavior == Prompt.StreamingBehavior.STEER ? Mode.STEER : Mode.FOLLOW_UP;
    Posting posting = session.sendOrQueue(prompt, mode, inputId);
    withdrawal = posting.withdrawal();
    if (!posting.ended().isDone()) {
      if (busy) {
        view.drew(inputId);
      } else {
        session.unansweredTurn().ifPresent(view::prompted);
      }
    }
    posting.ended().thenAccept(outcome -> answer(outcome, reply));
  }

  /** {@code $/cancel_request} cancels a running prompt and drops a queued one. */
  void withdraw() {
    withdrawal.run();
  }

  private static void answer(Outcome outcome, CompletableFuture<Prompt.Response> reply) {
    EndReason reason = outcome.reason();
    if (outcome.error() != null) {
      reply.completeExceptionally(new RpcException(RpcException.INTERNAL_ERROR, outcome.error()));
    } else if (reason.isCancellation()) {
      reply.complete(new Prompt.Response(StopReason.CANCELLED, null));
    } else {
      reply.complete(MidturnShapes.ending(Json.nameOf(reason)));
    }
  }
}
