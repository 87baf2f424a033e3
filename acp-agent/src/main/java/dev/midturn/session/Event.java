package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.port.Message;
import dev.midturn.port.Usage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One item of a session's ordered stream.
 *
 * @param seq counts from 1 while the session is open; 0 for an event replayed from history
 * @param turnId the turn that was running, if any; null for an event replayed from history
 */
public record Event(long seq, Instant at, @Nullable TurnId turnId, Body body) {

  public boolean isReplayed() {
    return seq == 0;
  }

  public sealed interface Body {}

  public record TurnStarted(TurnId turnId) implements Body {}

  /** The last event of a turn. */
  public record TurnEnded(TurnId turnId, Outcome outcome) implements Body {}

  /** A message is now in history: a turn's prompt, or the consumed input {@code inputId}. */
  public record UserMessage(
      MessageId messageId, List<ContentBlock> content, @Nullable InputId inputId) implements Body {}

  public record TextDelta(MessageId messageId, String text) implements Body {}

  public record ThoughtDelta(MessageId messageId, String text) implements Body {}

  /** The response whose deltas came before is in history, complete or as far as it got. */
  public record ResponseSaved(MessageId messageId, Message.Assistant message, @Nullable Usage usage)
      implements Body {}

  public record ToolProposed(ToolRow row) implements Body {}

  /**
   * The turn waits until somebody calls {@link Session#answer}. "Always" would cover {@code scope}.
   */
  public record PermissionAsked(ToolRow row, String scope) implements Body {}

  /** A question was answered, timed out or was withdrawn. */
  public record PermissionSettled(ToolCallId id, boolean allowed) implements Body {}

  public record ToolStarted(ToolRow row) implements Body {}

  /** The bounded output so far, which replaces that of the last such event. */
  public record ToolProgress(ToolCallId id, String output) implements Body {}

  public record ToolFinished(ToolRow row, Entry.Status status, String output) implements Body {}

  public record PlanChanged(List<PlanEntry> entries) implements Body {}

  /** {@code used} of the context window's {@code size} tokens, and the session's total. */
  public record UsageChanged(long used, long size, Spending total) implements Body {}

  /** Words from midturn to the user, in Markdown. The model does not see them. */
  public record Notice(String text) implements Body {}

  /**
   * A failed request is sent again in {@code seconds}. It counts down to 0, unless it is stopped.
   */
  public record RetryCountdown(long seconds) implements Body {}

  /** An input changed, through any process. {@code arrived} if this is the first word of it. */
  public record InputChanged(Input input, boolean arrived) implements Body {}

  /** The whole queue, after any change to it and when a turn opens or closes. */
  public record QueueChanged(InputQueue queue) implements Body {}

  public record OptionsChanged(Options options) implements Body {}

  public record Titled(String title) implements Body {}
}
