package dev.midturn.protocol.v2;

import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import org.jspecify.annotations.Nullable;

/** A slash command that a prompt can start with. */
@Tagged("type")
public sealed interface CommandV2 {
  @Tag("command")
  record Command(String name, String description, @Nullable Input input) implements CommandV2 {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other() implements CommandV2 {}

  /** What may follow the name. The {@code type} "text" has a {@code hint}. */
  record Input(String type, @Nullable String hint) {}
}
