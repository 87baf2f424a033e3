package dev.midturn.front.server;

import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import java.util.function.Supplier;

/**
 * Starts the turns whose questions expire, as zcoder's and tansr's protocols say that they do (J6).
 */
public final class TimedTurns {
  private TimedTurns() {}

  public static Turn start(Session session, ServerConfig server, Supplier<Turn> start) {
    return session.inOrder(
        () -> {
          Turn turn = start.get();
          if (!turn.outcome().isDone()) {
            session.limitQuestions(turn.id(), server.permissionTimeout());
          }
          return turn;
        });
  }
}
