package dev.midturn.front.acp.extension;

import dev.midturn.front.acp.AttachedSessions;
import dev.midturn.front.acp.Attachments;
import dev.midturn.front.acp.Errors;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.SessionSteering;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code _session/steering}. Its clients draw the text themselves. */
public record SteeringDialect(AttachedSessions sessions) implements SessionSteering {

  @Override
  public CompletableFuture<Result> steer(Request request) {
    List<ContentBlock> prompt = Attachments.decoded(request.prompt());
    return sessions.handle(
        request.sessionId(),
        Errors.OTHER_DIALECT,
        (view, reply) -> {
          Session session = view.owned();
          if (session.openTurn().isPresent()) {
            Input input =
                session.submit(
                    new Submission(
                            InputId.random(), null, Mode.STEER, prompt, Submission.Reading.LITERAL)
                        .fromPerson());
            view.drew(input.id());
            reply.complete(
                new Result(Outcome.INJECTED, null, new ResultMeta(MidturnShapes.receipt(input))));
          } else if (request.requiresRunningTurn()) {
            Contents.check(prompt);
            // The client will send a prompt next, so it must have heard that the last one has
            // ended.
            session.afterAnswer(
                () -> reply.complete(new Result(Outcome.PROMPT_REQUIRED, "noRunningTurn", null)));
          } else {
            view.drew(session.sendLiteral(prompt).id());
            reply.complete(new Result(Outcome.STARTED_NEW_TURN, null, null));
          }
        });
  }
}
