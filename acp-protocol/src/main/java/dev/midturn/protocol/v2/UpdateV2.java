package dev.midturn.protocol.v2;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.acp.ChildUpdate;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Fallback;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.protocol.rpc.Empty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an agent reports about a session. */
@Tagged("sessionUpdate")
public sealed interface UpdateV2 {
  record Notification(
      SessionId sessionId,
      UpdateV2 update,
      @SerializedName("_meta") JournalPosition.@Nullable Meta meta) {}

  /** A message of the user's is in the conversation, whichever client sent it. */
  @Tag("user_message")
  record UserMessage(
      MessageId messageId,
      @Nullable List<ContentBlock> content,
      @SerializedName("_meta") SessionUpdate.@Nullable EchoMeta meta)
      implements UpdateV2 {
    /** The input whose consumption this echoes, if it echoes one. */
    public @Nullable InputId inputId() {
      return meta == null || meta.midturn() == null ? null : meta.midturn().inputId();
    }
  }

  @Tag("user_message_chunk")
  record UserChunk(MessageId messageId, ContentBlock content) implements UpdateV2 {}

  /** Replaces the content of a message, or adds the message. */
  @Tag("agent_message")
  record AgentMessage(MessageId messageId, @Nullable List<ContentBlock> content)
      implements UpdateV2 {}

  @Tag("agent_message_chunk")
  record AgentChunk(MessageId messageId, ContentBlock content) implements UpdateV2 {}

  @Tag("agent_thought")
  record Thought(MessageId messageId, @Nullable List<ContentBlock> content) implements UpdateV2 {}

  @Tag("agent_thought_chunk")
  record ThoughtChunk(MessageId messageId, ContentBlock content) implements UpdateV2 {}

  /** When work ends, the state is idle and has a {@code stopReason}. */
  @Tag("state_update")
  record State(
      Activity state,
      @Nullable StopReason stopReason,
      @Nullable Problem error,
      @Nullable List<Background> background,
      @SerializedName("_meta") Prompt.@Nullable ResponseMeta meta)
      implements UpdateV2 {
    public static State of(Activity state) {
      return new State(state, null, null, null, null);
    }

    /** The same state, with all the work that goes on beside it. */
    public State with(List<Background> work) {
      return new State(state, stopReason, error, work, meta);
    }
  }

  /** Work that goes on beside the turn. For the {@code type} "tool_call", it is that of a row. */
  record Background(String type, @Nullable ToolCallId toolCallId) {}

  enum Activity {
    RUNNING,
    REQUIRES_ACTION,
    IDLE,
    @Fallback
    UNKNOWN
  }

  enum StopReason {
    END_TURN,
    MAX_TOKENS,
    MAX_TURN_REQUESTS,
    REFUSAL,
    CANCELLED,
    ERROR,
    @Fallback
    OTHER
  }

  record Problem(int code, String message) {}

  /** Adds a row, or replaces those of its fields that are present. */
  @Tag("tool_call_update")
  record ToolCall(
      ToolCallId toolCallId,
      @Nullable String title,
      @Nullable String name,
      @Nullable ToolKind kind,
      @Nullable ToolStatus status,
      @Nullable List<ToolContentV2> content,
      @Nullable List<Location> locations,
      @Nullable JsonElement rawInput,
      @Nullable ToolCapabilities capabilities,
      @SerializedName("_meta") SessionUpdate.@Nullable RowMeta meta)
      implements UpdateV2 {
    public SessionUpdate.RowState state() {
      return SessionUpdate.RowMeta.stateOf(meta);
    }
  }

  /** With {@code cancel}, the client may send {@code tool_call/cancel}. */
  record ToolCapabilities(@Nullable Empty cancel) {}

  enum ToolStatus {
    PENDING,
    @Fallback
    IN_PROGRESS,
    PAUSED,
    COMPLETED,
    FAILED,
    CANCELLED
  }

  @Tag("plan_update")
  record PlanUpdate(Plan plan) implements UpdateV2 {}

  /** The {@code type} "items" has {@code entries}. */
  record Plan(String type, String planId, @Nullable List<PlanEntry> entries) {}

  @Tag("available_commands_update")
  record Commands(List<CommandV2> availableCommands) implements UpdateV2 {}

  @Tag("config_option_update")
  record Config(List<OptionV2> configOptions) implements UpdateV2 {}

  @Tag("session_info_update")
  record Info(@Nullable String title) implements UpdateV2 {}

  /** How many tokens of the context window's {@code size} are {@code used}. */
  @Tag("usage_update")
  record ContextUsage(@Nullable Long used, @Nullable Long size, SessionUpdate.@Nullable Cost cost)
      implements UpdateV2 {}

  /** Plain text for the user that is no part of the conversation. */
  @Tag("notice")
  record Notice(SessionUpdate.Severity severity, String title, @Nullable String description)
      implements UpdateV2 {}

  @Tag("compaction_update")
  record Compaction(
      String compactionId, SessionUpdate.@Nullable CompactionStatus status, @Nullable String error)
      implements UpdateV2 {}

  /** All the history that {@code session/resume} asked for has been sent. */
  @Tag("replay_complete")
  record ReplayComplete() implements UpdateV2 {}

  @Tag("subagent_update")
  record Subagent(
      SessionId sessionId,
      @Nullable String title,
      ChildUpdate.@Nullable Capabilities capabilities,
      ChildUpdate.@Nullable State state,
      @SerializedName("_meta") ChildUpdate.@Nullable Meta meta)
      implements UpdateV2, ChildUpdate {}

  /** What one agent has said to another, such as a child's task or its report. */
  @Tag("session_message")
  record SessionMessage(
      MessageId messageId,
      @Nullable SessionId senderSessionId,
      @Nullable SessionId recipientSessionId,
      @Nullable List<ContentBlock> content)
      implements UpdateV2 {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other(String sessionUpdate) implements UpdateV2 {}
}
