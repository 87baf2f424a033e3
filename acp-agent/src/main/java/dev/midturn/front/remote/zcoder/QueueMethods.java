package dev.midturn.front.remote.zcoder;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.RpcException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** The methods that a server with {@code input_queue: true} allows. */
record QueueMethods(ZcoderClient server, Function<SessionId, TurnSlot> slots) {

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
    Zcoder.Input body =
        new Zcoder.Input(
            request.sessionId(),
            orEmpty(request.turnId()),
            orEmpty(request.messageId()),
            orEmpty(request.mode()),
            orEmpty(request.text()));
    TurnSlot slot = slots.apply(request.sessionId());
    return MethodFamily.QUEUE.answer(
        slot.queue(),
        route.equals("input")
            ? "The input "
                + body.messageId()
                + " may or may not have been accepted; sending it again under the same id is safe."
            : "This request can safely be sent again.",
        reply ->
            slot.beforeUpdates(
                () -> reply.complete(server.post(ZcoderInput.Result.class, route, body))));
  }

  @JsonRequest("_midturn/session/interrupt")
  public CompletableFuture<MidturnInput.Interrupted> interrupt(MidturnInput.Interrupt request) {
    TurnSlot slot = slots.apply(request.sessionId());
    return MethodFamily.QUEUE.answer(
        slot.queue(),
        "The turn may still be running.",
        reply -> {
          TurnId turn =
              Optional.ofNullable(request.turnId())
                  .or(() -> server.openTurn(request.sessionId()))
                  .orElseThrow(
                      () ->
                          new RpcException(
                              RpcException.QUEUE_CONFLICT, "No turn is running", "turn_closed"));
          slot.beforeUpdates(
              () -> {
                // It is never sent twice, because a second interrupt would stop the step that the
                // first one started.
                Zcoder.Ok stopped =
                    server
                        .postOnce(
                            Zcoder.Ok.class,
                            "cancel",
                            new Zcoder.Cancel(request.sessionId(), turn, request.continueQueued()))
                        .orElseThrow(
                            () ->
                                RpcException.internalError(
                                    "The connection broke, so the interrupt may or may not have arrived. It was not sent again"));
                boolean continued = Boolean.TRUE.equals(stopped.continued());
                if (!continued) {
                  slot.stopped(turn);
                }
                reply.complete(new MidturnInput.Interrupted(continued));
              });
        });
  }

  private static String orEmpty(@Nullable String field) {
    return requireNonNullElse(field, "");
  }
}
