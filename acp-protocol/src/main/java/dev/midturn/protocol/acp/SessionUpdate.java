package dev.midturn.protocol.acp;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Fallback;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an agent reports while a session works. */
@Tagged("sessionUpdate")
public sealed interface SessionUpdate {
  record Notification(
      SessionId sessionId,
      SessionUpdate update,
      @SerializedName("_meta") JournalPosition.@Nullable Meta meta) {
    public Notification(SessionId sessionId, SessionUpdate update) {
      this(sessionId, update, null);
    }
  }

  @Tag("user_message_chunk")
  record UserChunk(
      ContentBlock content,
      @Nullable MessageId messageId,
      @SerializedName("_meta") @Nullable EchoMeta meta)
      implements SessionUpdate {
    /** The input whose consumption this chunk echoes, if it echoes one. */
    public @Nullable InputId inputId() {
      return meta == null || meta.midturn() == null ? null : meta.midturn().inputId();
    }
  }

  record EchoMeta(@Nullable Echo midturn) {}

  record Echo(InputId inputId) {}

  @Tag("agent_message_chunk")
  record AgentChunk(ContentBlock content, @Nullable MessageId messageId) implements SessionUpdate {
    /** Whether these are midturn's own words, and not the model's. */
    public boolean isNotice() {
      return messageId != null && messageId.isNotice();
    }
  }

  @Tag("agent_thought_chunk")
  record ThoughtChunk(ContentBlock content, @Nullable MessageId messageId)
      implements SessionUpdate {}

  /** Adds a row. */
  @Tag("tool_call")
  record ToolCall(
      ToolCallId toolCallId,
      String title,
      @Nullable String name,
      @Nullable ToolKind kind,
      @Nullable ToolStatus status,
      @Nullable List<ToolCallContent> content,
      @Nullable List<Location> locations,
      @Nullable JsonElement rawInput)
      implements SessionUpdate {}

  /** Replaces those fields of a row that are present. */
  @Tag("tool_call_update")
  record ToolCallUpdate(
      ToolCallId toolCallId,
      @Nullable String title,
      @Nullable ToolKind kind,
      @Nullable ToolStatus status,
      @Nullable List<ToolCallContent> content,
      @Nullable List<Location> locations,
      @Nullable JsonElement rawInput,
      @SerializedName("_meta") @Nullable RowMeta meta)
      implements SessionUpdate {
    public ToolCallUpdate(
        ToolCallId toolCallId,
        @Nullable String title,
        @Nullable ToolKind kind,
        @Nullable ToolStatus status,
        @Nullable List<ToolCallContent> content) {
      this(toolCallId, title, kind, status, content, null, null, null);
    }

    public RowState state() {
      return RowMeta.stateOf(meta);
    }
  }

  /** What midturn adds to the update of a row, in either version of ACP. */
  record RowMeta(@Nullable RowState midturn) {
    public static RowState stateOf(@Nullable RowMeta meta) {
      return meta == null || meta.midturn() == null
          ? new RowState(null, null, null, null)
          : meta.midturn();
    }
  }

  /**
   * What a row's status cannot say.
   *
   * @param held a steer has held the call, so it has not run. If the model releases it, it gets a
   *     new row.
   * @param job the call's work goes on in the background as this job, also after the turn
   * @param writing the model is still writing the call
   * @param child the child agent that the row stands for, to a client that takes no {@link
   *     Subagent}
   */
  record RowState(
      @Nullable Boolean held,
      @Nullable Integer job,
      @Nullable Boolean writing,
      @Nullable SessionId child) {
    public boolean isHeld() {
      return Boolean.TRUE.equals(held);
    }

    public boolean isBeingWritten() {
      return Boolean.TRUE.equals(writing);
    }
  }

  /** The row that a permission question is about. */
  record ToolCallFields(
      ToolCallId toolCallId,
      @Nullable String title,
      @Nullable ToolKind kind,
      @Nullable List<ToolCallContent> content,
      @Nullable List<Location> locations,
      @Nullable JsonElement rawInput) {}

  enum ToolStatus {
    PENDING,
    IN_PROGRESS,
    COMPLETED,
    FAILED
  }

  @Tag("plan")
  record Plan(List<PlanEntry> entries) implements SessionUpdate {}

  @Tag("available_commands_update")
  record Commands(List<Command> availableCommands) implements SessionUpdate {}

  record Command(String name, String description, @Nullable CommandInput input) {}

  record CommandInput(String hint) {}

  @Tag("config_option_update")
  record Config(List<ConfigOption> configOptions) implements SessionUpdate {}

  @Tag("session_info_update")
  record Info(@Nullable String title) implements SessionUpdate {}

  /** How many tokens of the context window's {@code size} are {@code used}. */
  @Tag("usage_update")
  record ContextUsage(long used, long size, @Nullable Cost cost) implements SessionUpdate {}

  record Cost(double amount, String currency) {}

  @Tag("current_mode_update")
  record CurrentMode(String currentModeId) implements SessionUpdate {}

  /** Plain text for the user that is no part of the conversation. */
  @Tag("notice")
  record Notice(Severity severity, String title, @Nullable String description)
      implements SessionUpdate {}

  enum Severity {
    @Fallback
    INFO,
    WARNING,
    ERROR
  }

  @Tag("compaction_update")
  record Compaction(String compactionId, CompactionStatus status, @Nullable String error)
      implements SessionUpdate {}

  enum CompactionStatus {
    @Fallback
    IN_PROGRESS,
    COMPLETED,
    FAILED,
    CANCELLED
  }

  @Tag("subagent_update")
  record Subagent(
      SessionId sessionId,
      @Nullable String title,
      ChildUpdate.@Nullable Capabilities capabilities,
      ChildUpdate.@Nullable State state,
      @SerializedName("_meta") ChildUpdate.@Nullable Meta meta)
      implements SessionUpdate, ChildUpdate {}

  /** What one agent has said to another, such as a child's task or its report. */
  @Tag("session_message")
  record SessionMessage(
      MessageId messageId,
      @Nullable SessionId senderSessionId,
      @Nullable SessionId recipientSessionId,
      @Nullable List<ContentBlock> content)
      implements SessionUpdate {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other(String sessionUpdate) implements SessionUpdate {}
}
