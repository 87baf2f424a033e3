package dev.midturn.model.anthropic;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import org.jspecify.annotations.Nullable;

/** A content block of a Messages request. */
@Tagged("type")
sealed interface MessagesBlock {
  /** This block, marked as the end of a prefix to cache, if it is of a kind that we mark. */
  default MessagesBlock cached() {
    Cache mark = new Cache("ephemeral");
    if (this instanceof Text block) {
      return new Text(block.text(), mark);
    } else if (this instanceof Image block) {
      return new Image(block.source(), mark);
    } else if (this instanceof ToolResult block) {
      return new ToolResult(block.toolUseId(), block.content(), block.isError(), mark);
    }
    return this;
  }

  record Cache(String type) {}

  record Source(String type, @SerializedName("media_type") String mediaType, String data) {}

  @Tag("text")
  record Text(String text, @SerializedName("cache_control") @Nullable Cache cache)
      implements MessagesBlock {}

  @Tag("image")
  record Image(Source source, @SerializedName("cache_control") @Nullable Cache cache)
      implements MessagesBlock {}

  @Tag("thinking")
  record Thinking(String thinking, String signature) implements MessagesBlock {}

  @Tag("redacted_thinking")
  record RedactedThinking(String data) implements MessagesBlock {}

  @Tag("tool_use")
  record ToolUse(String id, String name, JsonElement input) implements MessagesBlock {}

  @Tag("tool_result")
  record ToolResult(
      @SerializedName("tool_use_id") String toolUseId,
      String content,
      @SerializedName("is_error") boolean isError,
      @SerializedName("cache_control") @Nullable Cache cache)
      implements MessagesBlock {}
}
