package dev.midturn.front.shared.tansr;

import dev.midturn.front.shared.Sha256;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.dialect.TansrInput.Code;
import dev.midturn.protocol.dialect.TansrInput.Outcome;
import dev.midturn.protocol.dialect.TansrInput.Result;
import dev.midturn.protocol.dialect.TansrInput.State;
import dev.midturn.protocol.dialect.TansrInput.Target;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Session;
import java.util.List;

/** tansr's strict input, which is the same over ACP, HTTP and NDJSON. */
public final class TansrInputs {
  private TansrInputs() {}

  /** Promises only what tansr promises, although the store keeps more. */
  public static TansrInput.Capabilities capabilities(Session session) {
    Target target = session.openTurn().map(turn -> new Target(session.epoch(), turn)).orElse(null);
    return new TansrInput.Capabilities(
        1, true, true, false, true, false, "current-and-last-turn", target);
  }

  /** Every refusal is a result, but for a store that cannot write, which is thrown. */
  public static Result steer(Session session, TansrInput.Steer request) {
    if (request.ack() == TansrInput.Ack.DURABLE) {
      return rejected(Code.DURABLE_UNSUPPORTED);
    } else if (!request.content().isAllText()) {
      return rejected(Code.CONTENT_UNSUPPORTED);
    }
    Target target = request.target();
    InputId id = idOf(request.inputId(), target);
    if (!target.historyEpoch().equals(session.epoch()) && session.receipt(id).isEmpty()) {
      return closed(Code.EPOCH_MISMATCH);
    }
    try {
      Input input =
          session.submit(
              new Submission(
                  id,
                  target.turnId(),
                  Mode.STEER,
                  ContentBlock.text(request.content().joined()),
                  Submission.Reading.STRICT));
      return new Result(Outcome.ACCEPTED, receipt(session, request.inputId(), target, input), null);
    } catch (Refusal refusal) {
      return switch (refusal.reason()) {
        case TURN_CLOSED -> closed(Code.TURN_CLOSED);
        case TURN_MISMATCH -> closed(Code.TURN_MISMATCH);
        case INPUT_CONFLICT -> rejected(Code.INPUT_CONFLICT);
        case QUEUE_FULL, RECEIPT_LIMIT -> rejected(Code.INJECTION_LIMIT);
        case INVALID -> rejected(Code.INVALID_INPUT);
        default -> throw refusal;
      };
    }
  }

  public static TansrInput.Status status(Session session, String inputId, Target target) {
    return new TansrInput.Status(
        session
            .receipt(idOf(inputId, target))
            .map(input -> receipt(session, inputId, target, input))
            .orElse(null));
  }

  /** tansr's id is unique only within its target, so the session's id is a digest of all three. */
  public static InputId idOf(String inputId, Target target) {
    String key = Json.write(List.of(target.historyEpoch(), target.turnId(), inputId));
    return new InputId("ts_" + Sha256.hex(key).substring(0, 24));
  }

  /** tansr's word for how a turn ended. */
  public static String reason(EndReason reason) {
    return switch (reason) {
      case COMPLETED, OUTPUT_LIMIT, REFUSAL -> "completed";
      case ABORTED_STREAMING -> "aborted_streaming";
      case ABORTED_TOOLS -> "aborted_tools";
      case SHUTDOWN -> "shutdown";
      case MODEL_ERROR, GOAL_BLOCKED -> "model_error";
      case PROMPT_TOO_LONG -> "prompt_too_long";
      case INTERNAL_ERROR -> "internal_error";
      case MAX_REQUESTS -> "max_turns";
      case MAX_SECONDS -> "timeout";
      case MAX_TOKENS, MAX_COST -> "budget_exceeded";
    };
  }

  public static Result rejected(Code code) {
    return new Result(Outcome.REJECTED, null, code);
  }

  private static Result closed(Code code) {
    return new Result(Outcome.CLOSED, null, code);
  }

  private static TansrInput.Receipt receipt(
      Session session, String inputId, Target target, Input input) {
    EndReason endedBy = input.endedBy();
    State state =
        switch (input.state()) {
          case ACCEPTED -> State.ACCEPTED;
          case CONSUMED -> State.CONSUMED;
          case DISCARDED -> endedBy == null ? State.CANCELLED : State.CLOSED;
        };
    String reason =
        endedBy != null ? reason(endedBy) : state == State.CANCELLED ? "input_cancelled" : null;
    return new TansrInput.Receipt(
        inputId,
        session.id(),
        target.historyEpoch(),
        target.turnId(),
        input.ordinal(),
        input.revision(),
        "strict",
        TansrInput.Ack.MEMORY,
        state,
        reason);
  }
}
