package dev.midturn.front.remote.zcoder;

import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.Optional;

/**
 * A cursor into the events of one turn. A poll can be repeated, so a cut loses and doubles none.
 */
final class EventPoller {
  private static final int LONG_POLL_MILLIS = 10_000;
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);
  private static final int MAX_PAUSE_FACTOR = 15;

  /**
   * How many empty polls mean that a closed turn is lost: about three seconds, because a server
   * closes a turn shortly before its last event.
   */
  private static final int SILENT_POLLS_OF_LOST_TURN = 25;

  private static final String RESUME =
      "Input that it had accepted is kept: if the turn has ended, `/queue resume` delivers it.";

  private final ZcoderClient server;
  private final SessionId session;
  private final TurnId turn;
  private long cursor;
  private int silentPolls;
  private int outagesSurvived;

  EventPoller(ZcoderClient server, SessionId session, TurnId turn) {
    this.server = server;
    this.session = session;
    this.turn = turn;
    this.outagesSurvived = server.mendedOutages();
  }

  boolean namesItsEvents() {
    return server.hello().isScoped();
  }

  /** The next event, or {@link ZcoderEvent.None} after waiting for one if {@code longPoll}. */
  ZcoderEvent next(boolean longPoll) {
    try {
      ZcoderEvent event = poll(longPoll);
      silentPolls = event instanceof ZcoderEvent.None ? silentPolls + 1 : 0;
      cursor = Math.max(cursor, event.seq());
      if (event instanceof ZcoderEvent.Complete end
          && "shutdown".equals(end.reason())
          && server.mendedOutages() > outagesSurvived) {
        throw lost();
      }
      return event;
    } catch (RetryPolicy.GaveUp e) {
      throw e.knowing(
          "It had the prompt, and the turn may be going on; load the session to rejoin it. "
              + RESUME);
    } catch (ZcoderClient.Refused e) {
      throw e.status == 404 ? lost() : RpcException.internalError(e.problem.error());
    }
  }

  private ZcoderEvent poll(boolean longPoll) {
    String route =
        "events?after=%s" + (server.hello().isScoped() ? "&session_id=%s&turn_id=%s" : "");
    if (Boolean.TRUE.equals(server.hello().longPoll())) {
      route += longPoll ? "&wait_ms=" + LONG_POLL_MILLIS : "";
    } else if (silentPolls > 0) {
      requireTurnSurvived();
      RetryPolicy.pause(SHORTEST_PAUSE.multipliedBy(Math.min(silentPolls, MAX_PAUSE_FACTOR)));
    }
    return server.get(ZcoderEvent.class, route, cursor, session, turn);
  }

  /**
   * Fails if the turn did not survive an outage. A restarted unscoped server would report no events
   * for ever.
   */
  private void requireTurnSurvived() {
    int outages = server.mendedOutages();
    if (outages == outagesSurvived || !server.hello().hasQueue()) {
      return;
    }
    if (server.openTurn(session).equals(Optional.of(turn))) {
      outagesSurvived = outages;
      silentPolls = 1;
    } else if (silentPolls > SILENT_POLLS_OF_LOST_TURN) {
      throw lost();
    }
  }

  private static RpcException lost() {
    return RpcException.internalError(
        "The turn has not survived; the server has probably restarted. " + RESUME);
  }
}
