package dev.midturn.front.server.websocket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.midturn.front.shared.Link;
import java.time.Clock;
import java.time.Instant;
import org.eclipse.jetty.websocket.api.Session;
import org.junit.jupiter.api.Test;

class KeptLinksTest {
  private static final int ABNORMAL_CLOSURE = 1006;

  private final Clock clock = mock(Clock.class);
  private final KeptLinks links = new KeptLinks(mock(Endpoints.class), clock);

  @Test
  void anOldSocketThatEndsAsTheNewOneAttachesDoesNotExpireTheLink() {
    SocketHandler old = links.attach("link", false, mock(Session.class)).orElseThrow();
    // The old socket has been detached, and asks for the time just as the client comes back.
    when(clock.instant())
        .thenAnswer(
            call -> {
              assertThat(links.attach("link", true, mock(Session.class))).isPresent();
              return Instant.EPOCH;
            })
        .thenReturn(Instant.EPOCH.plus(Link.KEPT).plusSeconds(1));

    old.ended(ABNORMAL_CLOSURE);
    links.beat();

    assertThat(links.attach("link", true, mock(Session.class))).isPresent();
  }
}
