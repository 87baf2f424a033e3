package dev.midturn.front.shared.zcoder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Session;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** zcoder's queue operations, which are the same over ACP and HTTP. */
public final class ZcoderInputs {
  private ZcoderInputs() {}

  public static ZcoderInput.Result handle(Session session, ZcoderInput.Request request) {
    return switch (present(request.action()).orElse("submit")) {
      case "submit" -> receipt(session.submit(submission(request)));
      case "status" ->
          receipt(
              session.receipt(id(request)).orElseThrow(() -> Refusal.unknownInput(id(request))));
      case "drop" -> receipt(session.drop(id(request)));
      case "list" -> {
        InputQueue queue = session.queue();
        yield ZcoderInput.Result.listing(queue.openTurn(), queue.listing());
      }
      default -> throw Refusal.invalid("action must be one of: submit, status, list, drop");
    };
  }

  public static boolean isSubmission(ZcoderInput.Request request) {
    return present(request.action()).orElse("submit").equals("submit");
  }

  private static Submission submission(ZcoderInput.Request request) {
    InputId id = id(request);
    TurnId turn =
        new TurnId(
            present(request.turnId()).orElseThrow(() -> Refusal.invalid("turnId is required")));
    Mode mode =
        switch (present(request.mode()).orElse("steer")) {
          case "steer" -> Mode.STEER;
          case "follow_up" -> Mode.FOLLOW_UP;
          default -> throw Refusal.invalid("mode must be one of: steer, follow_up");
        };
    String text =
        present(request.text())
            .filter(it -> it.getBytes(UTF_8).length <= ZcoderInput.MAX_TEXT_BYTES)
            .orElseThrow(
                () ->
                    Refusal.invalid(
                        "text must have 1 to " + ZcoderInput.MAX_TEXT_BYTES + " bytes of UTF-8"));
    return new Submission(
        id,
        turn,
        mode,
        ContentBlock.text(text),
        Submission.Reading.TYPED,
        Timing.AFTER_BATCH,
        true);
  }

  private static InputId id(ZcoderInput.Request request) {
    return present(request.messageId())
        .map(InputId::new)
        .filter(InputId::isWellFormed)
        .orElseThrow(() -> Refusal.invalid("messageId must be " + InputId.FORM));
  }

  private static ZcoderInput.Result receipt(Input input) {
    return ZcoderInput.Result.receipt(input.id(), MidturnShapes.state(input));
  }

  private static Optional<String> present(@Nullable String value) {
    return Optional.ofNullable(value).filter(it -> !it.isEmpty());
  }
}
