package dev.midturn.protocol.dialect;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Fallback;
import dev.midturn.protocol.json.WriteNull;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** midturn's own extension: everything that the queue can do. */
public interface MidturnInput {
  @JsonRequest("_midturn/input/submit")
  CompletableFuture<Receipt> submit(Submit request);

  @JsonRequest("_midturn/input/status")
  CompletableFuture<Receipt> status(InputRef request);

  /** Changes, moves or re-times an input that waits or is parked. */
  @JsonRequest("_midturn/input/edit")
  CompletableFuture<Receipt> edit(Edit request);

  @JsonRequest("_midturn/input/drop")
  CompletableFuture<Receipt> drop(InputRef request);

  @JsonRequest("_midturn/input/list")
  CompletableFuture<Queue> list(SessionRef request);

  /** Discards all pending input and answers with what was removed. */
  @JsonRequest("_midturn/input/clear")
  CompletableFuture<Queue> clear(SessionRef request);

  /** Stops the current step and, if asked to, goes on with what is queued. */
  @JsonRequest("_midturn/session/interrupt")
  CompletableFuture<Interrupted> interrupt(Interrupt request);

  /** Takes an idle session back to just before one of the user's messages. */
  @JsonRequest("_midturn/session/rewind")
  CompletableFuture<Rewound> rewind(Rewind request);

  /** The files that {@link #rewind} would change, so that a client can let its user choose. */
  @JsonRequest("_midturn/session/rewind_preview")
  CompletableFuture<RewindPreview> rewindPreview(MessageRef request);

  /** The conversation as a document. The session need not be open. */
  @JsonRequest("_midturn/session/export")
  CompletableFuture<Exported> export(Export request);

  record Export(SessionId sessionId, ExportFormat format) {}

  enum ExportFormat {
    MARKDOWN,
    /** One page that needs no other file. */
    HTML
  }

  record Exported(String text) {}

  /** What the agent has changed in files. The session need not be open, nor idle. */
  @JsonRequest("_midturn/session/diff")
  CompletableFuture<Changes> diff(Diff request);

  /**
   * Without a {@code turn}, which counts from 1, a diff of a turn takes the last that changed
   * files.
   */
  record Diff(SessionId sessionId, DiffScope scope, @Nullable Integer turn) {}

  enum DiffScope {
    SESSION,
    TURN
  }

  /**
   * The answer to {@link #diff}.
   *
   * @param turn null for the whole session, or if no turn has changed anything
   * @param problem what is missing from {@code files}, as a sentence
   */
  record Changes(@Nullable DiffTurn turn, List<FileChange> files, @Nullable String problem) {}

  /** Turn {@code number} of {@code count}. {@code prompt} is the start of its first message. */
  record DiffTurn(int number, int count, String prompt) {}

  /** {@code lines} are the hunks of a unified diff, and remarks in parentheses. */
  record FileChange(String path, List<String> lines) {}

  /** The messages that {@link #rewind} can go back to. */
  @JsonRequest("_midturn/session/rewind_points")
  CompletableFuture<RewindPoints> rewindPoints(SessionRef request);

  /** What the agent calls on a client whose capabilities ask for it. */
  interface Listener {
    @JsonNotification("_midturn/queue_update")
    void queueUpdate(QueueUpdate notification);

    /**
     * The owner of a session that this client has joined has gone. Its next prompt takes it over.
     */
    @JsonNotification("_midturn/owner_gone")
    default void ownerGone(SessionRef notification) {}

    /**
     * An undo or a redo, by any client, has changed the conversation, for which ACP has no update.
     * Its report follows. Loading the session again shows the conversation as it is now.
     */
    @JsonNotification("_midturn/rewound")
    default void rewound(SessionRef notification) {}
  }

  record Submit(
      SessionId sessionId,
      List<ContentBlock> prompt,
      @Nullable Mode mode,
      @Nullable InputId inputId,
      @Nullable TurnId turnId,
      @Nullable Timing timing) {
    /** Input that lets the step in progress finish. */
    public Submit(
        SessionId sessionId,
        List<ContentBlock> prompt,
        @Nullable Mode mode,
        @Nullable InputId inputId,
        @Nullable TurnId turnId) {
      this(sessionId, prompt, mode, inputId, turnId, null);
    }
  }

  /** What is null stays as it is. {@code before} is the input that it is to go in front of. */
  record Edit(
      SessionId sessionId,
      InputId inputId,
      int revision,
      @Nullable List<ContentBlock> prompt,
      @Nullable Mode mode,
      @Nullable Timing timing,
      @Nullable InputId before) {}

  /** How far a steer cuts into the step in progress. */
  enum Timing {
    AFTER_BATCH,
    HOLD,
    NOW
  }

  /**
   * Without a {@code messageId}, the last message.
   *
   * @param files false to leave all files as they are
   * @param commands false to take back only the edits of the file tools
   */
  record Rewind(
      SessionId sessionId,
      @Nullable MessageId messageId,
      @Nullable Boolean files,
      @Nullable Boolean commands) {
    public Rewind(SessionId sessionId, @Nullable MessageId messageId, @Nullable Boolean files) {
      this(sessionId, messageId, files, null);
    }
  }

  /** Without a {@code messageId}, the last message. */
  record MessageRef(SessionId sessionId, @Nullable MessageId messageId) {}

  /** {@code byCommands} changed while commands ran, so the user's own saves may be among them. */
  record RewindPreview(List<String> edited, List<String> byCommands) {}

  /**
   * Paths are relative to the workspace if they are inside it.
   *
   * @param prompt the message that is handed back
   * @param copies the folder with a copy of each file that was overwritten or removed
   */
  record Rewound(
      List<ContentBlock> prompt,
      List<String> restored,
      List<String> removed,
      List<String> leftAlone,
      @Nullable String problem,
      @Nullable String copies) {}

  /** Oldest first. */
  record RewindPoints(List<RewindPoint> points) {}

  /** {@code text} is the start of the message. */
  record RewindPoint(MessageId messageId, String text) {}

  record InputRef(SessionId sessionId, InputId inputId) {}

  enum Mode {
    STEER,
    FOLLOW_UP
  }

  enum State {
    ACCEPTED,
    CONSUMED,
    DISCARDED
  }

  record Receipt(
      InputId inputId,
      TurnId turnId,
      Mode mode,
      State state,
      long ordinal,
      int revision,
      boolean parked,
      @Nullable String reason) {}

  /** When an input will enter the conversation, as the queue stands. */
  enum Landing {
    /** It cuts into the step in progress. */
    NOW,
    /** It holds the calls that would change something. */
    BEFORE_NEXT_CHANGE,
    AFTER_STEP,
    @Fallback
    AFTER_TASK,
    /** It waits behind a {@code !} command. */
    AFTER_COMMAND,
    /** It was resumed, or outlived an interrupt, and opens a task of its own. */
    OWN_TASK,
    /** It waits for {@code /queue resume}. */
    PARKED,
    /** It is a command that has started. */
    RUNNING
  }

  /**
   * An input that waits.
   *
   * @param place counts through steers and follow-ups together, from 1
   * @param landing null if the agent does not say
   */
  record Item(
      InputId inputId,
      long ordinal,
      String text,
      boolean parked,
      int revision,
      Timing timing,
      int place,
      @Nullable Landing landing) {}

  record Queue(@WriteNull @Nullable TurnId turnId, List<Item> steering, List<Item> followUp) {}

  record QueueUpdate(
      SessionId sessionId,
      @WriteNull @Nullable TurnId turnId,
      List<Item> steering,
      List<Item> followUp) {}

  record Interrupt(SessionId sessionId, boolean continueQueued, @Nullable TurnId turnId) {}

  record Interrupted(boolean continued) {}
}
