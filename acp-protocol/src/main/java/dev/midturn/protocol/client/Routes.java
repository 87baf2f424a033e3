package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.Steer.Route;
import dev.midturn.protocol.client.Steered.Reason;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.State;
import dev.midturn.protocol.dialect.SessionSteering;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.protocol.v2.AgentV2;
import dev.midturn.protocol.v2.PromptV2;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** How each dialect finds the open turn and sends to it. Each call here is a single request. */
record Routes(Connection connection) {
  static final Steered NO_TURN = new Steered.Refused(Reason.NO_TURN, "The turn has ended");

  /** The way to the open turn; empty if none is open. */
  CompletableFuture<Optional<Route>> find(Dialect dialect, SessionId session) {
    SessionRef ref = new SessionRef(session);
    return switch (dialect) {
      case MIDTURN ->
          connection
              .peer(MidturnInput.class)
              .list(ref)
              .thenApply(
                  queue ->
                      Optional.ofNullable(queue.turnId())
                          .map(turn -> new Route(dialect, turn, null)));
      case ZCODER ->
          connection
              .peer(ZcoderInput.class)
              .input(new ZcoderInput.Request(session, "list", null, null, null, null))
              .thenApply(
                  queue ->
                      Optional.ofNullable(queue.turnId())
                          .filter(turn -> !turn.isEmpty())
                          .map(turn -> new Route(dialect, new TurnId(turn), null)));
      case TANSR ->
          connection
              .peer(TansrInput.class)
              .inputCapabilities(ref)
              .thenApply(
                  offer ->
                      Optional.ofNullable(offer.target())
                          .map(
                              target ->
                                  new Route(dialect, target.turnId(), target.historyEpoch())));
      case PROMPT, SESSION_STEERING -> completedFuture(Optional.of(new Route(dialect, null, null)));
    };
  }

  CompletableFuture<Steered> send(Steer steer, Route route) {
    return switch (route.dialect()) {
      case MIDTURN -> midturn(steer, route);
      case ZCODER -> zcoder(steer, route);
      case TANSR -> tansr(steer, route);
      case PROMPT -> prompt(steer);
      case SESSION_STEERING -> sessionSteering(steer);
    };
  }

  /** The state of the input with the steer's id, where a dialect can say that without its turn. */
  CompletableFuture<Optional<State>> lookUp(Dialect dialect, Steer steer) {
    CompletableFuture<Optional<State>> found =
        switch (dialect) {
          case MIDTURN ->
              connection
                  .peer(MidturnInput.class)
                  .status(new MidturnInput.InputRef(steer.sessionId(), steer.id()))
                  .thenApply(receipt -> Optional.of(receipt.state()));
          case ZCODER ->
              connection
                  .peer(ZcoderInput.class)
                  .input(
                      new ZcoderInput.Request(
                          steer.sessionId(), "status", null, steer.id().value(), null, null))
                  .thenApply(receipt -> Optional.ofNullable(receipt.state()));
          case TANSR, PROMPT, SESSION_STEERING -> completedFuture(Optional.empty());
        };
    return found.exceptionallyCompose(
        thrown ->
            RpcException.unwrap(thrown) instanceof RpcException error
                    && error.code() != RpcException.INTERNAL_ERROR
                    && !"store_unavailable".equals(error.reason())
                ? completedFuture(Optional.empty())
                : CompletableFuture.failedFuture(thrown));
  }

  private CompletableFuture<Steered> prompt(Steer steer) {
    return connection
        .peer(AgentV2.class)
        .prompt(new PromptV2.Request(steer.sessionId(), steer.content(), steer.id().value()))
        .thenApply(inserted -> new Steered.Accepted(steer.id(), State.CONSUMED));
  }

  private CompletableFuture<Steered> midturn(Steer steer, Route route) {
    return connection
        .peer(MidturnInput.class)
        .submit(
            new MidturnInput.Submit(
                steer.sessionId(),
                steer.content(),
                steer.mode(),
                steer.id(),
                route.turnId(),
                steer.timing()))
        .thenApply(receipt -> new Steered.Accepted(steer.id(), receipt.state()));
  }

  private CompletableFuture<Steered> zcoder(Steer steer, Route route) {
    return connection
        .peer(ZcoderInput.class)
        .input(
            new ZcoderInput.Request(
                steer.sessionId(),
                "submit",
                requireNonNull(route.turnId()).value(),
                steer.id().value(),
                Json.nameOf(steer.mode()),
                steer.text()))
        .thenApply(
            receipt ->
                new Steered.Accepted(
                    steer.id(), requireNonNull(receipt.state(), "The receipt has no state")));
  }

  private CompletableFuture<Steered> tansr(Steer steer, Route route) {
    TansrInput.Content content;
    try {
      content = new TansrInput.Content(steer.text(), null);
    } catch (IllegalArgumentException tooLong) {
      return completedFuture(
          new Steered.Refused(Reason.REJECTED, String.valueOf(tooLong.getMessage())));
    }
    TansrInput.Target target =
        new TansrInput.Target(requireNonNull(route.historyEpoch()), requireNonNull(route.turnId()));
    return connection
        .peer(TansrInput.class)
        .steer(new TansrInput.Steer(steer.sessionId(), steer.id().value(), target, content, null))
        .thenApply(
            result ->
                switch (result.outcome()) {
                  case ACCEPTED ->
                      new Steered.Accepted(
                          steer.id(),
                          state(requireNonNull(result.receipt(), "The result has no receipt")));
                  case CLOSED -> NO_TURN;
                  case REJECTED ->
                      new Steered.Refused(
                          Reason.REJECTED,
                          "The agent rejected it"
                              + (result.code() == null ? "" : ": " + Json.nameOf(result.code())));
                });
  }

  private static State state(TansrInput.Receipt receipt) {
    return switch (receipt.state()) {
      case RESERVED, ACCEPTED -> State.ACCEPTED;
      case CONSUMED -> State.CONSUMED;
      case CANCELLED, CLOSED -> State.DISCARDED;
    };
  }

  /** Asks an idle agent to hand the text back. One that starts a turn anyway has consumed it. */
  private CompletableFuture<Steered> sessionSteering(Steer steer) {
    var onlyIfRunning =
        new SessionSteering.RequestMeta(
            new SessionSteering.Options(SessionSteering.IdleBehavior.PROMPT_REQUIRED));
    return connection
        .peer(SessionSteering.class)
        .steer(new SessionSteering.Request(steer.sessionId(), steer.content(), onlyIfRunning))
        .thenApply(
            result ->
                switch (result.outcome()) {
                  case INJECTED -> new Steered.Accepted(steer.id(), State.ACCEPTED);
                  case STARTED_NEW_TURN -> new Steered.Accepted(steer.id(), State.CONSUMED);
                  case PROMPT_REQUIRED -> NO_TURN;
                });
  }
}
