package dev.midturn.front.shared.tansr;

import com.google.gson.JsonElement;
import dev.midturn.front.shared.tansr.KernelEvents.Decider;
import dev.midturn.front.shared.tansr.KernelEvents.Tokens;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;

/** The fields that are particular to each of tansr's kernel events. */
@Tagged("type")
sealed interface KernelEvent {
  default String source() {
    return "kernel";
  }

  @Tag("session.created")
  record SessionCreated(String cwd) implements KernelEvent {}

  @Tag("session.ended")
  record SessionEnded() implements KernelEvent {}

  @Tag("turn.started")
  record TurnStarted() implements KernelEvent {}

  @Tag("turn.completed")
  record TurnCompleted(String reason) implements KernelEvent {}

  @Tag("turn.aborted")
  record TurnAborted(String reason) implements KernelEvent {}

  @Tag("turn.error")
  record TurnError(String scope, String message, boolean recoverable) implements KernelEvent {}

  @Tag("msg.block.start")
  record BlockStart(int index, BlockType blockType) implements KernelEvent {}

  @Tag("msg.block.end")
  record BlockEnd(int index) implements KernelEvent {}

  @Tag("msg.text.delta")
  record TextDelta(int index, String text) implements KernelEvent {}

  @Tag("msg.thinking.delta")
  record ThinkingDelta(int index, String text) implements KernelEvent {}

  @Tag("tool.proposed")
  record Proposed(ToolCallId toolCallId, String name, JsonElement args) implements KernelEvent {}

  @Tag("tool.permission.requested")
  record Requested(ToolCallId toolCallId, String name) implements KernelEvent {}

  @Tag("tool.permission.decided")
  record Decided(ToolCallId toolCallId, String decision, Decider decisionSource)
      implements KernelEvent {}

  @Tag("tool.started")
  record Started(ToolCallId toolCallId) implements KernelEvent {}

  @Tag("tool.completed")
  record Completed(ToolCallId toolCallId, long durationMs, String content, boolean isError)
      implements KernelEvent {
    @Override
    public String source() {
      return "tool";
    }
  }

  @Tag("tool.failed")
  record Failed(ToolCallId toolCallId, String message, String errorType) implements KernelEvent {}

  @Tag("cost.usage.updated")
  record UsageUpdated(String model, Tokens usage) implements KernelEvent {}

  enum BlockType {
    TEXT,
    THINKING
  }
}
