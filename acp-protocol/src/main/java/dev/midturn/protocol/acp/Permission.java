package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;

/** The agent's question before a tool call that changes something. */
public interface Permission {
  record Request(
      SessionId sessionId, SessionUpdate.ToolCallFields toolCall, List<Option> options) {}

  record Option(String optionId, String name, Kind kind) {}

  enum Kind {
    ALLOW_ONCE,
    ALLOW_ALWAYS,
    REJECT_ONCE,
    REJECT_ALWAYS
  }

  record Response(Outcome outcome) {}

  @Tagged("outcome")
  sealed interface Outcome {
    @Tag("selected")
    record Selected(String optionId) implements Outcome {}

    @Tag("cancelled")
    record Cancelled() implements Outcome {}
  }
}
