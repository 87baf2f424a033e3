package dev.midturn.front.remote.zcoder;

import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Gets one prompt to the server, at most once. */
record PromptSender(ZcoderClient server, SessionId session, BooleanSupplier cancelled) {
  private static final String WARMING = "model is warming";
  private static final Duration PAUSE = Duration.ofMillis(100);

  /**
   * How often to look for the turn of a prompt whose connection broke, since the server may still
   * be reading it.
   */
  private static final int MAX_LOOKUPS = 10;

  private static final String UNCERTAIN =
      "The prompt may or may not have arrived, and was not sent again. Load the session to see.";

  /** The turn that it opened; empty if it was cancelled before the server would take it. */
  Optional<TurnId> send(String text) {
    String promptId = UUID.randomUUID().toString();
    Zcoder.Turn request =
        server.hello().isScoped()
            ? new Zcoder.Turn(text, true, session, promptId, true)
            : new Zcoder.Turn(text, true, null, null, null);
    do {
      prepare();
      try {
        return Optional.of(
            server
                .postOnce(Zcoder.TurnOpened.class, "turn", request)
                .map(Zcoder.TurnOpened::turnId)
                .orElseGet(() -> findTurn(promptId)));
      } catch (ZcoderClient.Refused e) {
        if (!e.problem.error().equals(WARMING)) {
          throw e;
        }
      }
    } while (awaitModel());
    return Optional.empty();
  }

  /** Sends a repeatable request first, so that a dead connection fails that and not the prompt. */
  private void prepare() {
    if (server.hello().hasSessions() && !server.hello().isScoped()) {
      server.post(Zcoder.Ok.class, "session/select", new Zcoder.SessionName(session));
    } else {
      var unused = server.get(Zcoder.Hello.class, "hello");
    }
  }

  private boolean awaitModel() {
    Zcoder.Model model;
    do {
      RetryPolicy.pause(PAUSE);
      model = server.get(Zcoder.Model.class, "model");
    } while (model.status().equals("warming") && !cancelled.getAsBoolean());
    if (model.status().equals("error")) {
      throw RpcException.internalError("The server's model is not ready: " + model.error());
    }
    return !cancelled.getAsBoolean();
  }

  /** The reply was lost, so this looks for what the prompt has started. */
  private TurnId findTurn(String promptId) {
    try {
      for (int look = 0; look < MAX_LOOKUPS && server.hello().hasQueue(); look++) {
        // The select has shown that an unscoped server was idle, so a running turn is this one.
        Optional<TurnId> turn =
            server.hello().isScoped() ? turnOf(promptId) : server.openTurn(session);
        if (turn.isPresent()) {
          return turn.get();
        }
        RetryPolicy.pause(PAUSE);
      }
    } catch (RetryPolicy.GaveUp e) {
      throw e.knowing(UNCERTAIN);
    }
    throw RpcException.internalError(
        "The connection broke, and no turn could be found. " + UNCERTAIN);
  }

  private Optional<TurnId> turnOf(String promptId) {
    ZcoderEvent first =
        server.get(
            ZcoderEvent.class, "events?after=0&session_id=%s&prompt_id=%s", session, promptId);
    return first instanceof ZcoderEvent.Status status
        ? Optional.ofNullable(status.turnId())
        : Optional.empty();
  }
}
