package dev.midturn.front.shared.zcoder;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import org.jspecify.annotations.Nullable;

/** One reply to a poll or a listing in protocol 1. Flags are 0 or 1. */
@Tagged("event")
public sealed interface ZcoderEvent {
  /** Its place, from 1; 0 for {@link None}. */
  long seq();

  /** Nothing yet, or the end of a listing. */
  @Tag("none")
  record None() implements ZcoderEvent {
    @Override
    public long seq() {
      return 0;
    }
  }

  /**
   * A message of a turn or a row of a transcript. {@code role} is assistant, user, system, tool or
   * error. The fields from {@code id} on are midturn's; the last two are for tool rows.
   */
  @Tag("message")
  record Message(
      long seq,
      String role,
      String content,
      @Nullable String thinking,
      @Nullable String time,
      @SerializedName("reasoning_open") @Nullable Integer reasoningOpen,
      @Nullable String metadata,
      @SerializedName("message_id") @Nullable String id,
      @SerializedName("input_id") @Nullable InputId inputId,
      @Nullable String title,
      @Nullable Integer succeeded)
      implements ZcoderEvent {}

  /** Display text. {@code turnId} is midturn's. */
  @Tag("status")
  record Status(long seq, String status, @SerializedName("turn_id") @Nullable TurnId turnId)
      implements ZcoderEvent {}

  /** {@code phase} is begin, running or complete. The last two are midturn's. */
  @Tag("tool")
  record ToolUse(
      long seq,
      String phase,
      @SerializedName("tool_call_id") ToolCallId id,
      String name,
      @Nullable String args,
      @Nullable String result,
      int succeeded,
      @Nullable String diff,
      @Nullable String title,
      @SerializedName("tool_kind") @Nullable ToolKind kind)
      implements ZcoderEvent {}

  /** {@code kind} is command or external; {@code scope}, what "always" covers, is midturn's. */
  @Tag("approval_required")
  record Question(
      long seq, String id, @Nullable String kind, String command, @Nullable String scope)
      implements ZcoderEvent {}

  /** The end of a turn. {@code reason}, such as "max_seconds", is midturn's. */
  @Tag("complete")
  record Complete(long seq, @SerializedName("exit_code") int exitCode, @Nullable String reason)
      implements ZcoderEvent {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int STOPPED = 130;
  }

  /** {@code updatedAt} is midturn's. */
  @Tag("session")
  record Listed(
      long seq,
      SessionId id,
      @Nullable String title,
      @Nullable String model,
      int current,
      @Nullable Integer empty,
      @SerializedName("updated_at") @Nullable String updatedAt)
      implements ZcoderEvent {}

  /** A kind that a later server may add. */
  @Tag(Tag.DEFAULT)
  record Other(long seq) implements ZcoderEvent {}
}
