package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A setting of one session, which editors show as a selector. */
@Tagged("type")
public sealed interface ConfigOption {
  @Tag("select")
  record Select(
      String id,
      String name,
      @Nullable String description,
      @Nullable String category,
      String currentValue,
      List<Choice> options)
      implements ConfigOption {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other() implements ConfigOption {}

  /** A value to choose, or, in the options of some agents, a group, which has no value. */
  record Choice(@Nullable String value, String name) {}

  record Change(SessionId sessionId, String configId, String value) {}

  record All(List<ConfigOption> configOptions) {}
}
