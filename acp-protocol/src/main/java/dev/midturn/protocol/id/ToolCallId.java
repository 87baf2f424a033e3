package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;

/** Names a tool-call row within its session. */
public record ToolCallId(String value) implements Id {
  @Override
  public String toString() {
    return value;
  }
}
