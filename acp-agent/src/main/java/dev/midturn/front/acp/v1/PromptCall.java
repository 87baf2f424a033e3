package dev.midturn.front.acp.v1;

import dev.midturn.front.acp.Attachments;
import dev.midturn.front.acp.Errors;
import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Mode;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.Prompt.StopReason;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Outcome;
import dev.midturn.session.Posting;
import dev.midturn.session.SessionHandle;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One {@code session/prompt}, from its arrival to its single answer. It lives in its session's
 * queue.
 */
final class PromptCall {

  private final Front front;
  private final Prompt.Request request;
  private Runnable withdrawal = () -> {};

  PromptCall(Front front, Prompt.Request request) {
    this.front = front;
    this.request = request;
  }

  /**
   * An editor's command and the preview of an undo read files, so they come before the session's
   * lock.
   */
  void start(Reply<Prompt.Response> reply) {
    SessionView view = front.sessions().find(request.sessionId()).orElse(null);
    if (view == null || !(answerCommand(view, reply) || askAboutUndo(view, reply))) {
      send(request.prompt(), reply);
    }
  }

  private boolean answerCommand(SessionView view, Reply<Prompt.Response> reply) {
    Optional<String> answer = new EditorCommands(front, view.session()).answer(request.prompt());
    answer.ifPresent(text -> say(view, text, StopReason.END_TURN, reply));
    return answer.isPresent();
  }

  private boolean askAboutUndo(SessionView view, Reply<Prompt.Response> reply) {
    UndoQuestion question = UndoQuestion.about(view.session(), request.prompt()).orElse(null);
    if (question == null) {
      return false;
    }
    String typed = ContentBlock.display(request.prompt()).strip();
    withdrawal =
        question.ask(
            view,
            front.requests().of(request.sessionId()),
            flag -> {
              try {
                flag.ifPresentOrElse(
                    it -> send(ContentBlock.text(typed + " " + it), reply),
                    () -> say(view, "Nothing was undone.", StopReason.CANCELLED, reply));
              } catch (RpcException e) {
                reply.completeExceptionally(e);
              }
            });
    return true;
  }

  private void say(SessionView view, String text, StopReason reason, Reply<Prompt.Response> reply) {
    view.show(updates -> updates.say(MessageId.randomNotice(), text));
    front
        .sessions()
        .<Prompt.Response>inOrder(
            request.sessionId(),
            Errors.STANDARD,
            (same, answer) -> answer.complete(new Prompt.Response(reason, null)))
        .accept(reply);
  }

  private void send(List<ContentBlock> typed, Reply<Prompt.Response> reply) {
    front
        .sessions()
        .<Prompt.Response>withOwner(
            request.sessionId(), Errors.STANDARD, (view, answer) -> send(typed, view, answer))
        .accept(reply);
  }

  private void send(
      List<ContentBlock> typed, SessionView view, CompletableFuture<Prompt.Response> reply) {
    SessionHandle session = view.session();
    Prompt.StreamingBehavior behavior = request.streamingBehavior();
    boolean busy = session.openTurn().isPresent();
    InputId inputId = InputId.random();
    List<ContentBlock> prompt = Attachments.decoded(typed);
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
      reply.completeExceptionally(RpcException.internalError(outcome.error()));
    } else if (reason.isCancellation()) {
      reply.complete(new Prompt.Response(StopReason.CANCELLED, null));
    } else {
      reply.complete(MidturnShapes.ending(Json.nameOf(reason)));
    }
  }
}
