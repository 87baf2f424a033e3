package dev.midturn.front.remote.relay;

import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.id.SessionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds back the updates of one event, such as the blocks of a message, until the last has come. A
 * session is resumed between events, so an editor that had only some would never get the rest.
 */
final class WholeEvents {
  private final Map<SessionId, List<String>> unfinished = new HashMap<>();

  /** The frames that the editor may have now, of which {@code frame} is the last; or none. */
  List<String> after(String frame, Envelope notification) {
    SessionId session = notification.session();
    JournalPosition position = notification.position().orElse(null);
    if (session == null || position == null) {
      return List.of(frame);
    }
    List<String> frames = unfinished.computeIfAbsent(session, first -> new ArrayList<>());
    frames.add(frame);
    if (Boolean.TRUE.equals(position.more())) {
      return List.of();
    }
    unfinished.remove(session);
    return frames;
  }
}
