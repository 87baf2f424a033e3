package dev.midturn.front.acp.extension;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.acp.AttachedSessions;
import dev.midturn.front.acp.Attachments;
import dev.midturn.front.acp.Errors;
import dev.midturn.front.acp.Front;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.Edit;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.RewindScope;
import dev.midturn.session.Rewound;
import dev.midturn.session.SessionHandle;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code _midturn/…}. */
public final class MidturnDialect implements MidturnInput {
  private static final int POINT_LENGTH = 1_000;

  private final Front front;
  private final AttachedSessions sessions;

  public MidturnDialect(Front front) {
    this.front = front;
    this.sessions = front.sessions();
  }

  @Override
  public CompletableFuture<Exported> export(Export request) {
    return front.export(request);
  }

  @Override
  public CompletableFuture<Changes> diff(Diff request) {
    return front.diff(request);
  }

  @Override
  public CompletableFuture<Receipt> submit(Submit request) {
    InputId id = request.inputId() == null ? InputId.random() : checked(request.inputId());
    Submission submission =
        new Submission(
            id,
            request.turnId(),
            requireNonNullElse(inInbox(request.mode()), dev.midturn.inbox.Mode.STEER),
            Attachments.decoded(request.prompt()),
            Submission.Reading.TYPED,
            requireNonNullElse(inInbox(request.timing()), dev.midturn.inbox.Timing.AFTER_BATCH));
    return sessions.answerInTree(
        request.sessionId(),
        Errors.QUEUE,
        session -> MidturnShapes.receipt(session.submit(submission)),
        view -> view.submitted(id));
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
  public CompletableFuture<Receipt> edit(Edit request) {
    var edit =
        new dev.midturn.inbox.Edit(
            checked(request.inputId()),
            request.revision(),
            request.prompt() == null ? null : Attachments.decoded(request.prompt()),
            inInbox(request.mode()),
            inInbox(request.timing()),
            request.before());
    return answer(request.sessionId(), session -> MidturnShapes.receipt(session.edit(edit)));
  }

  @Override
  public CompletableFuture<Rewound> rewind(Rewind request) {
    RewindScope withFiles =
        requireNonNullElse(request.commands(), true) ? RewindScope.ALL : RewindScope.EDITS;
    RewindScope scope = requireNonNullElse(request.files(), true) ? withFiles : RewindScope.NONE;
    return sessions.answerUnlocked(
        request.sessionId(),
        Errors.QUEUE,
        session -> {
          var rewound = session.rewind(request.messageId(), scope);
          return new Rewound(
              rewound.handedBack(),
              rewound.restored(),
              rewound.removed(),
              rewound.leftAlone(),
              rewound.problem(),
              rewound.copies());
        });
  }

  @Override
  public CompletableFuture<RewindPreview> rewindPreview(MessageRef request) {
    return sessions.answerUnlocked(
        request.sessionId(),
        Errors.QUEUE,
        session -> {
          var preview = session.rewindPreview(request.messageId());
          return new RewindPreview(preview.edited(), preview.byCommands());
        });
  }

  @Override
  public CompletableFuture<RewindPoints> rewindPoints(SessionRef request) {
    return sessions.answerUnlocked(
        request.sessionId(),
        Errors.QUEUE,
        session ->
            new RewindPoints(
                session.rewindPoints().stream()
                    .map(
                        point ->
                            new RewindPoint(
                                point.messageId(),
                                Excerpt.start(ContentBlock.display(point.content()), POINT_LENGTH)))
                    .toList()));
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

  private <T> CompletableFuture<T> answer(SessionId id, Function<SessionHandle, T> work) {
    return sessions.answerInTree(id, Errors.QUEUE, work, view -> {});
  }

  private static dev.midturn.inbox.@Nullable Mode inInbox(@Nullable Mode mode) {
    return mode == null ? null : dev.midturn.inbox.Mode.valueOf(mode.name());
  }

  private static dev.midturn.inbox.@Nullable Timing inInbox(@Nullable Timing timing) {
    return timing == null ? null : dev.midturn.inbox.Timing.valueOf(timing.name());
  }

  private static InputId checked(InputId id) {
    if (!id.isWellFormed()) {
      throw RpcException.invalidParams("params.inputId must be " + InputId.FORM);
    }
    return id;
  }
}
