package dev.midturn.front.server.zcoder;

import dev.midturn.front.server.ServedSessions;
import io.javalin.config.RoutesConfig;

/** All that is served under {@code /v1}. */
public final class ZcoderRoutes {
  private ZcoderRoutes() {}

  public static void addTo(RoutesConfig routes, ServedSessions sessions) {
    SelectedSession selection = new SelectedSession(sessions);
    new ZcoderTurnRoutes(sessions, selection, new TurnPolls()).addTo(routes);
    new ZcoderSessionRoutes(sessions, selection).addTo(routes);
  }
}
