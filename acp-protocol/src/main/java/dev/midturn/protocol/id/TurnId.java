package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;

/** Names a turn: everything between a prompt and its result, follow-ups included. */
public record TurnId(String value) implements Id {
  @Override
  public String toString() {
    return value;
  }
}
