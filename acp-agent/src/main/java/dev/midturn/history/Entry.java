package dev.midturn.history;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.Usage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message of a conversation. The model's context is made of these. */
@Tagged("kind")
public sealed interface Entry {

  /** A turn's opening prompt, or the consumed input {@code inputId}. */
  @Tag("user")
  record User(List<ContentBlock> content, @Nullable InputId inputId) implements Entry {}

  /** A response, or as much of one as had arrived when it was {@code interrupted}. */
  @Tag("assistant")
  record Assistant(Message.Assistant message, @Nullable Usage usage, boolean interrupted)
      implements Entry {}

  /** What clients had been sent of a response when its process died. The model does not see it. */
  @Tag("fragment")
  record Fragment(Message.Assistant message) implements Entry {}

  /**
   * The result of the first call of the last response that had none yet.
   *
   * @param shown what the user sees, if that is not {@code text}
   * @param job the job as which the call's work goes on
   */
  @Tag("result")
  record Result(
      ToolCallId rowId,
      Tool.Preview preview,
      Status status,
      String text,
      @Nullable List<PlanEntry> plan,
      @Nullable List<ContentBlock.Image> images,
      @Nullable String shown,
      @Nullable Integer job)
      implements Entry {
    public Result(
        ToolCallId rowId,
        Tool.Preview preview,
        Status status,
        String text,
        @Nullable List<PlanEntry> plan,
        @Nullable List<ContentBlock.Image> images) {
      this(rowId, preview, status, text, plan, images, null, null);
    }

    /** What the model is told of {@code call}. */
    public Message.Result answering(Message.Call call) {
      return new Message.Result(
          call.id(),
          text,
          status != Status.SUCCEEDED && status != Status.HELD,
          requireNonNullElse(images, List.of()));
    }

    public Result withText(String other) {
      return new Result(rowId, preview, status, other, plan, images, shown, job);
    }

    public Result shownAs(String forUser) {
      return new Result(rowId, preview, status, text, plan, images, forUser, job);
    }
  }

  /** A held call that has run. The model hears of it in the result of the call that released it. */
  @Tag("released")
  record Released(String name, String arguments, Result result) implements Entry {}

  /**
   * The user's {@code !} command, as typed, and what came of it. A prompt has no {@code inputId}.
   */
  @Tag("shell")
  record Shell(String typed, @Nullable InputId inputId, Result result) implements Entry {}

  /** Words from midturn to the model, which the user does not see. */
  @Tag("note")
  record Note(String text) implements Entry {}

  /** What a child's {@code parent} says to it: its task, or a later message. */
  @Tag("instruction")
  record Instruction(SessionId parent, String text) implements Entry {}

  /**
   * What a {@code child} leaves its parent.
   *
   * @param heading midturn's words on which child it was, and how it ended
   * @param answer the child's last words; empty if it had none
   */
  @Tag("report")
  record Report(SessionId child, String heading, String answer) implements Entry {}

  /** Stands in, for the model, for everything before it but the last {@code kept} messages. */
  @Tag("summary")
  record Summary(String text, int kept) implements Entry {}

  /** How a call ended. */
  enum Status {
    SUCCEEDED,
    FAILED,
    UNKNOWN_TOOL,
    INVALID_ARGUMENTS,
    DENIED,
    /** It has not run, because a steer came first. The model may release it (H3). */
    HELD,
    CANCELLED
  }
}
