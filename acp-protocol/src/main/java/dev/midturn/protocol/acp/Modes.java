package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;
import java.util.List;

/** A session's modes, for clients that came before {@link ConfigOption}. */
public record Modes(String currentModeId, List<Mode> availableModes) {
  public record Mode(String id, String name) {}

  public record Change(SessionId sessionId, String modeId) {}
}
