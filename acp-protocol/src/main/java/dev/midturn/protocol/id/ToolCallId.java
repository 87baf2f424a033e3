package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;
import org.jspecify.annotations.Nullable;

/** Names a tool-call row within its session. */
public record ToolCallId(String value) implements Id {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ToolCallId id && value.equals(id.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return value;
  }
}
