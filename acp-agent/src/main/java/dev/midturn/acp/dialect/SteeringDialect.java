package dev.midturn.acp.dialect;

import dev.midturn.acp.AttachedSessions;
import dev.midturn.acp.Errors;
import dev.midturn.dialect.MidturnShapes;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.dialect.SessionSteering;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import java.util.concurrent.CompletableFuture;

/** {@code _session/steering}. Its clients draw the text themselves. */
public final class SteeringDialect implements SessionSteering {
  private final AttachedSessions<?> sessions;

  public SteeringDialect(AttachedSessions<?> sessions) {
    this.sessions = sessions;
  }

  @Override
  public CompletableFuture<Result> steer(Request request) {
    return sessions.handle(
        request.sessionId(),
        Errors.OTHER_DIALECT,
        (view, reply) -> {
          Session session = view.session();
          if (session.openTurn().isPresent()) {
            Input input =
                session.submit(
                    new Submission(
                            InputId.random(),
                            null,
                            Mode.STEER,
                            request.prompt(),
                            Submission.Reading.LITERAL)
                        .fromPerson());
            view.drew(input.id());
            reply.complete(
                new Result(Outcome.INJECTED, null, new ResultMeta(MidturnShapes.receipt(input))));
          } else if (request.requiresRunningTurn()) {
            Contents.check(request.prompt());
            // The client will send a prompt next, so it must have heard that the last one has
            // ended.
            session.afterAnswer(
                () -> reply.complete(new Result(Outcome.PROMPT_REQUIRED, "noRunningTurn", null)));
          } else {
            view.drew(session.sendLiteral(request.prompt()).id());
            reply.complete(new Result(Outcome.STARTED_NEW_TURN, null, null));
          }
        });
  }
}
