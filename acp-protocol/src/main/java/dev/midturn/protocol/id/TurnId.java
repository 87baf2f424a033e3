package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;
import org.jspecify.annotations.Nullable;

/** Names a turn: everything between a prompt and its result, follow-ups included. */
public record TurnId(String value) implements Id {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TurnId id && value.equals(id.value);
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
