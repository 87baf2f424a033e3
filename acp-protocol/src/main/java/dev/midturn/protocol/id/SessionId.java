package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;

/** Names a session. midturn's have the form {@code digits_digits}. */
public record SessionId(String value) implements Id {
  @Override
  public String toString() {
    return value;
  }
}
