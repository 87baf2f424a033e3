package dev.midturn.protocol.rpc;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.protocol.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;

/**
 * lsp4j's endpoint, with ACP's cancellation in place of LSP's and errors that carry no stack trace.
 */
final class AcpRemoteEndpoint extends RemoteEndpoint {

  private record CancelRequest(JsonElement requestId) {}

  /** Passes calls on, and keeps the answer to the request that lsp4j is dispatching. */
  private static final class Dispatcher implements Endpoint {
    private final Endpoint local;
    private CompletableFuture<?> answer = new CompletableFuture<>();

    Dispatcher(Endpoint local) {
      this.local = local;
    }

    @Override
    public CompletableFuture<?> request(String method, Object params) {
      try {
        answer = local.request(method, params);
      } catch (RuntimeException
          | OutOfMemoryError e) { // lsp4j would end the connection on an Error.
        answer = CompletableFuture.failedFuture(e);
      }
      return answer;
    }

    @Override
    public void notify(String method, Object params) {
      try {
        local.notify(method, params);
      } catch (RuntimeException e) { // lsp4j would log the whole message, which may hold secrets.
        System.getLogger(AcpRemoteEndpoint.class.getName())
            .log(
                System.Logger.Level.WARNING, "Ignored " + method + ": " + describe(e).getMessage());
      }
    }
  }

  private final Dispatcher dispatcher;
  private final String cancelMethod;

  /** The requests that are being answered, by their ids as JSON text, in which 1 and "1" differ. */
  private final Map<String, CompletableFuture<?>> pendingAnswers = new ConcurrentHashMap<>();

  AcpRemoteEndpoint(Consumer<String> frames, Endpoint local, String cancelMethod) {
    this(frames, new Dispatcher(local), cancelMethod);
  }

  private AcpRemoteEndpoint(Consumer<String> frames, Dispatcher dispatcher, String cancelMethod) {
    super(
        message -> frames.accept(Frames.encode(message)), dispatcher, AcpRemoteEndpoint::describe);
    this.dispatcher = dispatcher;
    this.cancelMethod = cancelMethod;
  }

  @Override
  protected void handleRequest(RequestMessage request) {
    super.handleRequest(request);
    CompletableFuture<?> answer = dispatcher.answer;
    String id = Json.write(Frames.idAsJson(request.getRawId()));
    pendingAnswers.put(id, answer);
    answer.whenComplete((result, failure) -> pendingAnswers.remove(id, answer));
    if (answer instanceof Reply<?> reply) {
      reply.start();
    }
  }

  /** A response that nobody waits for is ignored, where lsp4j would log it. */
  @Override
  protected void handleResponse(ResponseMessage response) {
    if (resolveMethod(response.getId()) != null) {
      super.handleResponse(response);
    }
  }

  @Override
  protected boolean handleCancellation(NotificationMessage notification) {
    if (!notification.getMethod().equals(cancelMethod)) {
      return false;
    }
    if (notification.getParams() instanceof JsonObject params && params.has("requestId")) {
      Optional.ofNullable(pendingAnswers.get(Json.write(params.get("requestId"))))
          .ifPresent(answer -> answer.cancel(false));
    }
    return true;
  }

  /**
   * Some editors never answer a withdrawn request, so it is settled here, or lsp4j would keep it.
   */
  @Override
  protected void sendCancelNotification(Either<String, Number> id) {
    notify(cancelMethod, new CancelRequest(Frames.idAsJson(id)));
    handleResponse(
        Frames.response(
            id,
            null,
            new ResponseError(RpcException.REQUEST_CANCELLED, "The request was withdrawn", null)));
  }

  private static ResponseError describe(Throwable thrown) {
    Throwable failure = RpcException.unwrap(thrown);
    if (failure instanceof ResponseErrorException error) {
      return error.getResponseError();
    } else if (failure instanceof OutOfMemoryError) {
      return new ResponseError(RpcException.INTERNAL_ERROR, "The process ran out of memory", null);
    }
    System.getLogger(AcpRemoteEndpoint.class.getName())
        .log(System.Logger.Level.ERROR, "A call failed", failure);
    String cause = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    return new ResponseError(RpcException.INTERNAL_ERROR, "Internal error: " + cause, null);
  }
}
