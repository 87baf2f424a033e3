package dev.midturn.acp.dialect;

import dev.midturn.acp.AttachedSessions;
import dev.midturn.acp.Errors;
import dev.midturn.dialect.MidturnShapes;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Session;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** {@code _midturn/…}. */
public final class MidturnDialect implements MidturnInput {
  private final AttachedSessions<?> sessions;

  public MidturnDialect(AttachedSessions<?> sessions) {
    this.sessions = sessions;
  }

  @Override
  public CompletableFuture<Receipt> submit(Submit request) {
    InputId id = request.inputId() == null ? InputId.random() : checked(request.inputId());
    var mode =
        request.mode() == Mode.FOLLOW_UP
            ? dev.midturn.inbox.Mode.FOLLOW_UP
            : dev.midturn.inbox.Mode.STEER;
    return sessions.answer(
        request.sessionId(),
        Errors.QUEUE,
        view -> {
          Input input =
              view.session()
                  .submit(
                      new Submission(
                          id, request.turnId(), mode, request.prompt(), Submission.Reading.TYPED));
          view.submitted(id);
          return MidturnShapes.receipt(input);
        });
  }

  @Override
  public CompletableFuture<Receipt> status(InputRef request) {
    InputId id = checked(request.inputId());
    return answer(
        request.sessionId(),
        session ->
            MidturnShapes.receipt(session.receipt(id).orElseThrow(() -> Refusal.unknownInput(id))));
  }

  @Override
  public CompletableFuture<Receipt> drop(InputRef request) {
    InputId id = checked(request.inputId());
    return answer(request.sessionId(), session -> MidturnShapes.receipt(session.drop(id)));
  }

  @Override
  public CompletableFuture<Queue> list(SessionRef request) {
    return answer(request.sessionId(), session -> MidturnShapes.queue(session.queue()));
  }

  @Override
  public CompletableFuture<Queue> clear(SessionRef request) {
    return answer(request.sessionId(), session -> MidturnShapes.queue(session.clear()));
  }

  @Override
  public CompletableFuture<Interrupted> interrupt(Interrupt request) {
    return answer(
        request.sessionId(),
        session -> new Interrupted(session.interrupt(request.continueQueued(), request.turnId())));
  }

  private <T> CompletableFuture<T> answer(SessionId id, Function<Session, T> work) {
    return sessions.answer(id, Errors.QUEUE, view -> work.apply(view.session()));
  }

  private static InputId checked(InputId id) {
    if (!id.isWellFormed()) {
      throw RpcException.invalidParams("params.inputId must be " + InputId.FORM);
    }
    return id;
  }
}
