package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;
import org.jspecify.annotations.Nullable;

/** Names a session. midturn's have the form {@code digits_digits}. */
public record SessionId(String value) implements Id {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionId id && value.equals(id.value);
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
