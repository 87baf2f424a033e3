package dev.midturn.protocol.v2;

import com.google.gson.JsonElement;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's question before it does something. */
public record PermissionV2(
    SessionId sessionId,
    String title,
    @Nullable String description,
    @Nullable Subject subject,
    List<Permission.Option> options) {
  /** What the question is about. */
  @Tagged("type")
  public sealed interface Subject {
    @Tag("tool_call")
    record Call(Fields toolCall) implements Subject {}

    @Tag("command")
    record Command(String command, String cwd, @Nullable ToolCallId toolCallId)
        implements Subject {}

    /** A kind that this library does not model. */
    @Tag(Tag.DEFAULT)
    record Other() implements Subject {}
  }

  public record Fields(
      ToolCallId toolCallId,
      @Nullable String title,
      @Nullable ToolKind kind,
      @Nullable List<ToolContentV2> content,
      @Nullable List<Location> locations,
      @Nullable JsonElement rawInput) {}
}
