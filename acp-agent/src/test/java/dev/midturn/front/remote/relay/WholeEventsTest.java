package dev.midturn.front.remote.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Frames;
import java.util.List;
import org.junit.jupiter.api.Test;

class WholeEventsTest {
  private final WholeEvents events = new WholeEvents();

  @Test
  void thePartsOfAnEventWaitForItsLastWhileOtherSessionsGoOn() {
    String first = update("a", "first", JournalPosition.Meta.within(7));
    String other = update("b", "other", JournalPosition.Meta.at(3));
    String last = update("a", "last", JournalPosition.Meta.at(7));
    String next = update("a", "next", JournalPosition.Meta.at(8));

    assertThat(after(first)).isEmpty();
    assertThat(after(other)).containsExactly(other);
    assertThat(after(last)).containsExactly(first, last);
    assertThat(after(next)).containsExactly(next);
  }

  private List<String> after(String frame) {
    return events.after(frame, Envelope.of(frame));
  }

  private static String update(String session, String title, JournalPosition.Meta position) {
    return Frames.call(
        null,
        "session/update",
        new SessionUpdate.Notification(
            new SessionId(session), new SessionUpdate.Info(title), position));
  }
}
