package dev.midturn.remote;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Gets one prompt to the server, at most once. */
record Opening(V1Client server, V1.Hello hello, SessionId session, BooleanSupplier cancelled) {
  private static final String WARMING = "model is warming";
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** The server may still be reading a request whose connection has broken. */
  private static final int LOOKS = 10;

  private static final String UNCERTAIN =
      "The prompt may or may not have arrived, and was not sent again. Load the session to see.";

  /** The turn that it opened; empty if it was cancelled before the server would take it. */
  Optional<TurnId> send(String text) {
    String promptId = UUID.randomUUID().toString();
    V1.Turn request =
        hello.isScoped()
            ? new V1.Turn(text, true, session, promptId, true)
            : new V1.Turn(text, true, null, null, null);
    do {
      prepare();
      try {
        return Optional.of(
            server
                .postOnce(V1.TurnOpened.class, "turn", request)
                .map(V1.TurnOpened::turnId)
                .orElseGet(() -> findTurn(promptId)));
      } catch (V1Client.Refused e) {
        if (!e.problem.error().equals(WARMING)) {
          throw e;
        }
      }
    } while (awaitModel());
    return Optional.empty();
  }

  /**
   * Always a request that can be repeated, so that it and not the prompt finds a dead connection.
   */
  private void prepare() {
    if (hello.hasSessions() && !hello.isScoped()) {
      server.post(V1.Ok.class, "session/select", new V1.SessionName(session));
    } else {
      var unused = server.get(V1.Hello.class, "hello");
    }
  }

  private boolean awaitModel() {
    V1.Model model;
    do {
      Outage.pause(PAUSE);
      model = server.get(V1.Model.class, "model");
    } while (model.status().equals("warming") && !cancelled.getAsBoolean());
    if (model.status().equals("error")) {
      throw new RpcException(
          RpcException.INTERNAL_ERROR, "The server's model is not ready: " + model.error());
    }
    return !cancelled.getAsBoolean();
  }

  /** The reply was lost, so this looks for what the prompt has started. */
  private TurnId findTurn(String promptId) {
    try {
      for (int look = 0; look < LOOKS && hello.hasQueue(); look++) {
        // The select has shown that an unscoped server was idle, so a running turn is this one.
        Optional<TurnId> turn = hello.isScoped() ? turnOf(promptId) : server.openTurn(session);
        if (turn.isPresent()) {
          return turn.get();
        }
        Outage.pause(PAUSE);
      }
    } catch (Outage.GaveUp e) {
      throw e.knowing(UNCERTAIN);
    }
    throw new RpcException(
        RpcException.INTERNAL_ERROR,
        "The connection broke, and no turn could be found. " + UNCERTAIN);
  }

  private Optional<TurnId> turnOf(String promptId) {
    V1Event first =
        server.get(V1Event.class, "events?after=0&session_id=%s&prompt_id=%s", session, promptId);
    return first instanceof V1Event.Status status
        ? Optional.ofNullable(status.turnId())
        : Optional.empty();
  }
}
