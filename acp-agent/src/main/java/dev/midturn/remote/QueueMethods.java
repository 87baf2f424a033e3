package dev.midturn.remote;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.wire.V1;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** The methods that a server with {@code input_queue: true} allows. */
record QueueMethods(V1Client server, Function<SessionId, Seat> seats) {

  /** Every action can be repeated: a submission goes again under the same id (A3). */
  @JsonRequest("_zcoder/input")
  public CompletableFuture<ZcoderInput.Result> input(ZcoderInput.Request request) {
    String route =
        switch (orEmpty(request.action())) {
          case "", "submit" -> "input";
          case "status", "list", "drop" -> "input/" + request.action();
          default ->
              throw RpcException.invalidParams("action must be one of: submit, status, list, drop");
        };
    V1.Input body =
        new V1.Input(
            request.sessionId(),
            orEmpty(request.turnId()),
            orEmpty(request.messageId()),
            orEmpty(request.mode()),
            orEmpty(request.text()));
    Seat seat = seats.apply(request.sessionId());
    return Methods.QUEUE.answer(
        seat.lane(),
        route.equals("input")
            ? "The input "
                + body.messageId()
                + " may or may not have been accepted; sending it again under the same id is safe."
            : "This request can safely be sent again.",
        reply ->
            seat.beforeUpdates(
                () -> reply.complete(server.post(ZcoderInput.Result.class, route, body))));
  }

  @JsonRequest("_midturn/session/interrupt")
  public CompletableFuture<MidturnInput.Interrupted> interrupt(MidturnInput.Interrupt request) {
    Seat seat = seats.apply(request.sessionId());
    return Methods.QUEUE.answer(
        seat.lane(),
        "The turn may still be running.",
        reply -> {
          TurnId turn =
              Optional.ofNullable(request.turnId())
                  .or(() -> server.openTurn(request.sessionId()))
                  .orElseThrow(
                      () ->
                          new RpcException(
                              RpcException.QUEUE_CONFLICT, "No turn is running", "turn_closed"));
          seat.beforeUpdates(
              () -> {
                // A second one would stop the step that the first one started.
                V1.Ok stopped =
                    server
                        .postOnce(
                            V1.Ok.class,
                            "cancel",
                            new V1.Cancel(request.sessionId(), turn, request.continueQueued()))
                        .orElseThrow(
                            () ->
                                new RpcException(
                                    RpcException.INTERNAL_ERROR,
                                    "The connection broke, so the interrupt may or may not have arrived. It was not sent again"));
                boolean continued = Boolean.TRUE.equals(stopped.continued());
                if (!continued) {
                  seat.stopped(turn);
                }
                reply.complete(new MidturnInput.Interrupted(continued));
              });
        });
  }

  private static String orEmpty(@Nullable String field) {
    return requireNonNullElse(field, "");
  }
}
