package dev.midturn.protocol.v2;

import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A setting of one session, which editors show as a selector. */
@Tagged("type")
public sealed interface OptionV2 {
  @Tag("select")
  record Select(
      String configId,
      String name,
      @Nullable String description,
      @Nullable String category,
      String currentValue,
      List<ConfigOption.Choice> options)
      implements OptionV2 {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other() implements OptionV2 {}

  record Change(SessionId sessionId, String configId, ValueType type, String value) {}

  enum ValueType {
    ID
  }

  record All(List<OptionV2> configOptions) {}
}
