package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;

/** Names a message within its session. All of its chunks share it. */
public record MessageId(String value) implements Id {
  @Override
  public String toString() {
    return value;
  }
}
