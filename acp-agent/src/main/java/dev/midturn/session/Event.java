package dev.midturn.session;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One item of a session's journal.
 *
 * @param seq its place in the journal, from 1, which no restart changes. A {@link Live} event has
 *     no place of its own, and repeats that of the event before it.
 * @param turnId the turn that it belongs to, if any
 * @param isReplayed whether it retells history, where a response comes whole
 */
public record Event(long seq, Instant at, @Nullable TurnId turnId, Body body, boolean isReplayed) {
  /** What happened. Which of the three kinds an event is decides what the journal keeps of it. */
  public sealed interface Body {
    /** Calls the visitor's method for this event. One that is only bookkeeping has none. */
    void accept(EventVisitor visitor);
  }

  /** Kept for good. These records are written as JSON, so their shape is a format. */
  @Tagged("type")
  public sealed interface Stored extends Body {}

  /** A piece of a response. The pieces are kept as one text, with the offsets between them. */
  public sealed interface Delta extends Body {
    MessageId messageId();

    String text();

    /** Whether both are pieces of the same text, or of the same thought. */
    default boolean goesOnWith(Delta earlier) {
      return getClass() == earlier.getClass() && messageId().equals(earlier.messageId());
    }
  }

  /**
   * Never stored. Each replaces the last of its class, so a reader that is behind gets only the
   * latest.
   */
  @Tagged("type")
  public sealed interface Live extends Body {}

  /**
   * A prompt was accepted, with whatever {@code tags} its front wants to find again.
   *
   * @param command the prompt as typed, if it is a command that leaves no message in history
   */
  @Tag("prompt_taken")
  public record PromptTaken(
      TurnId turnId, boolean opensTurn, Map<String, String> tags, @Nullable String command)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }

    /** The id under which a front may show the {@link #command} as a message. */
    public MessageId commandId() {
      return new MessageId("cmd_" + turnId);
    }
  }

  /** A slash command was answered by the notices before this, with no turn. */
  @Tag("command_answered")
  public record CommandAnswered(TurnId turnId) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  @Tag("turn_started")
  public record TurnStarted(TurnId turnId, String model) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The last event of a turn. */
  @Tag("turn_ended")
  public record TurnEnded(TurnId turnId, Outcome outcome) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** A message is now in history: a turn's prompt, or the consumed input {@code inputId}. */
  @Tag("user_message")
  public record UserMessage(
      MessageId messageId, List<ContentBlock> content, @Nullable InputId inputId)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  public record TextDelta(MessageId messageId, String text) implements Delta {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** Its text is empty if it is read after a retry has made it void. */
  public record ThoughtDelta(MessageId messageId, String text) implements Delta {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The response whose deltas came before is in history, complete or as far as it got. */
  @Tag("response_saved")
  public record ResponseSaved(MessageId messageId, Message.Assistant message, @Nullable Usage usage)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /**
   * midturn has added words of its own to the model's context: a summary if it {@code compacted},
   * or else a note.
   */
  @Tag("context_changed")
  public record ContextChanged(boolean compacted) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {}
  }

  @Tag("tool_proposed")
  public record ToolProposed(ToolRow row) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /**
   * The turn waits until somebody calls {@link Session#answer}. "Always" would cover {@code scope}.
   * A question with {@code choices} is the model's own, and {@link SessionHandle#answerQuestion}
   * takes the answer in words.
   *
   * @param child the descendant that asks, if this is its root's copy of the question (C7)
   */
  @Tag("permission_asked")
  public record PermissionAsked(
      ToolRow row, String scope, @Nullable List<String> choices, @Nullable SessionId child)
      implements Stored {
    public PermissionAsked(ToolRow row, String scope, @Nullable List<String> choices) {
      this(row, scope, choices, null);
    }

    public PermissionAsked(ToolRow row, String scope) {
      this(row, scope, null);
    }

    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** A question was answered, timed out or was withdrawn. */
  @Tag("permission_settled")
  public record PermissionSettled(ToolCallId id, boolean allowed, boolean timedOut)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  @Tag("tool_started")
  public record ToolStarted(ToolRow row) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The bounded output so far. */
  @Tag("tool_progress")
  public record ToolProgress(ToolCallId id, String output) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /**
   * A call has its result.
   *
   * @param output what the model is told
   * @param shown what to show the user, if that differs
   * @param job the job as which its work goes on; {@link JobsChanged} then says how that ends
   */
  @Tag("tool_finished")
  public record ToolFinished(
      ToolRow row,
      Entry.Status status,
      String output,
      @Nullable String shown,
      @Nullable Integer job)
      implements Stored {
    /** The output, without the notes that are meant for the model. */
    public String forUser() {
      return requireNonNullElse(shown, output);
    }

    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** A job has started, or has {@code ended}. {@code running} lists all that run now. */
  @Tag("jobs_changed")
  public record JobsChanged(List<JobRow> running, @Nullable ToolFinished ended) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The call whose work goes on as the job {@code id}. */
  public record JobRow(int id, ToolRow row) {}

  /** A child of this session has started. Its own journal has all that it does. */
  @Tag("child_started")
  public record ChildStarted(Child child) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** All descendants that work just now, each parent before its children. */
  @Tag("children_at_work")
  public record ChildrenAtWork(List<ChildStatus> descendants) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** A child of this session has ended, and its journal is complete. */
  @Tag("child_ended")
  public record ChildEnded(ChildStatus status) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** Another agent's words are now in history: a parent's instruction, or a child's report. */
  @Tag("agent_message")
  public record AgentMessage(MessageId messageId, SessionId sender, String text) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The model is writing a long call, which will have the row {@code id}. */
  @Tag("call_drafted")
  public record CallDrafted(ToolCallId id, Model.CallProgress progress) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  @Tag("plan_changed")
  public record PlanChanged(List<PlanEntry> entries) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** {@code used} of the context window's {@code size} tokens, and the session's total. */
  @Tag("usage_changed")
  public record UsageChanged(long used, long size, Spending total) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** Words from midturn to the user, in Markdown. The model does not see them. */
  @Tag("notice")
  public record Notice(String text, @Nullable Topic topic) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }

    /** What a notice reports, where a front may have a better way to show that than its words. */
    public enum Topic {
      /** It answers a slash command. */
      ANSWER,
      /** A job has ended, as its row shows too. */
      JOB,
      COMPACTING,
      COMPACTED
    }

    public Notice(String text) {
      this(text, null);
    }
  }

  /**
   * A failed request is sent again in {@code seconds}. It counts down to 0, unless it is stopped.
   */
  @Tag("retry_countdown")
  public record RetryCountdown(long seconds) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** An input changed, through any process. {@code arrived} if this is the first word of it. */
  @Tag("input_changed")
  public record InputChanged(Input input, boolean arrived) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** The whole queue, after any change to it and when a turn opens or closes. */
  @Tag("queue_changed")
  public record QueueChanged(InputQueue queue) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  @Tag("options_changed")
  public record OptionsChanged(Options options) implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  @Tag("titled")
  public record Titled(String title) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /**
   * History goes on from the event {@code parent}. What came in between stays in the journal, on a
   * branch.
   *
   * @param redo whether it reverses an earlier one
   * @param files the changes to files that went with it, as 0.2.0 stored them
   * @param plan the {@link Checkpoints.Recorded} changes to files that went with it, if any
   */
  @Tag("branched")
  public record Branched(
      long parent, boolean redo, Checkpoints.@Nullable Span files, @Nullable String plan)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /**
   * An undo or a redo is about to change files. It is whole once {@link Branched} follows.
   *
   * @param copies the folder with copies of what it replaces, if there are any
   */
  @Tag("rewind_begun")
  public record RewindBegun(long parent, boolean redo, String plan, @Nullable String copies)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {}
  }

  /**
   * Changes to files are recorded from here on, for {@code call} and the commands right after it.
   *
   * @param snapshot the files before them, as 0.2.0 stored them
   * @param recording the {@link Checkpoints.Recorded} changes; null if they could not be recorded
   */
  @Tag("changes_begun")
  public record ChangesBegun(ToolCallId call, @Nullable String snapshot, @Nullable String recording)
      implements Stored {
    @Override
    public void accept(EventVisitor visitor) {}
  }

  /** The files after those calls. Only 0.2.0 stored this. */
  @Tag("changes_ended")
  public record ChangesEnded(@Nullable String snapshot) implements Stored {
    @Override
    public void accept(EventVisitor visitor) {}
  }

  /** A client has ended the session. It can be opened again. */
  @Tag("session_ended")
  public record SessionEnded() implements Stored {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }

  /** Only a guest hears this: the process that had the session open has ended or closed it (J5). */
  @Tag("owner_gone")
  public record OwnerGone() implements Live {
    @Override
    public void accept(EventVisitor visitor) {
      visitor.on(this);
    }
  }
}
