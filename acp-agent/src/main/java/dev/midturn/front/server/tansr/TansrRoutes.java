package dev.midturn.front.server.tansr;

import dev.midturn.front.server.ServedSessions;
import io.javalin.config.RoutesConfig;

/** All that is served under {@code /v2}. */
public final class TansrRoutes {
  private TansrRoutes() {}

  public static void addTo(RoutesConfig routes, ServedSessions served) {
    EventIds ids = new EventIds(served);
    TansrSessionRoutes sessions = new TansrSessionRoutes(served, ids);
    sessions.addTo(routes);
    new TansrTurnRoutes(served, sessions, ids).addTo(routes);
  }
}
