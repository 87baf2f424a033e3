package dev.midturn.protocol.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.jspecify.annotations.Nullable;

/**
 * One end of a JSON-RPC conversation over any transport that carries whole frames.
 *
 * <p>One thread at a time calls {@link #receive}, and handlers run on it, so they must not wait;
 * slow work goes into a {@link Reply}. Any thread may send. No frame, however bad, ends the
 * connection.
 */
public final class Connection implements AutoCloseable {
  private static final String CANCEL_REQUEST = "$/cancel_request";

  private record CancelRequest(JsonElement requestId) {}

  private record Negotiation(String method, Consumer<@Nullable JsonElement> negotiator) {}

  private final Consumer<String> frames;
  private final Predicate<Runnable> ifRoom;
  private final Services services = new Services();
  private final RemoteEndpoint endpoint;
  private final Map<String, CompletableFuture<?>> answering = new ConcurrentHashMap<>();
  private final Set<CompletableFuture<?>> awaited = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private volatile @Nullable String awaitedFirst;
  private volatile @Nullable Negotiation negotiation;

  /** The answer of the request being dispatched. Only the receiving thread touches it. */
  private @Nullable CompletableFuture<?> dispatched;

  /** Creates a connection that hands each outgoing frame to {@code frames}. */
  public Connection(Consumer<String> frames) {
    this(frames, sending -> false);
  }

  Connection(Consumer<String> frames, Predicate<Runnable> ifRoom) {
    this.ifRoom = ifRoom;
    this.frames = frames;
    this.endpoint = new AcpEndpoint();
  }

  /** Serves the {@code @JsonRequest} and {@code @JsonNotification} methods of {@code service}. */
  public void serve(Object service) {
    services.add(service);
  }

  /** Stops serving the methods of {@code service}. */
  public void retire(Object service) {
    services.remove(service);
  }

  /**
   * As {@link #requireFirst(String)}, and shows {@code negotiator} the parameters of each such
   * request before it is dispatched, so that it can choose what is served.
   */
  public void requireFirst(String method, Consumer<@Nullable JsonElement> negotiator) {
    requireFirst(method);
    negotiation = new Negotiation(method, negotiator);
  }

  /** Refuses every other call until a request for {@code method} has been accepted. */
  public void requireFirst(String method) {
    awaitedFirst = method;
  }

  /**
   * The peer as an annotated interface. Its futures fail with {@link RpcException} or {@link
   * ConnectionClosedException}; cancelling one sends {@code $/cancel_request}.
   */
  public <T> T peer(Class<T> api) {
    return ServiceEndpoints.toServiceObject(
        new Outgoing(ServiceEndpoints.getSupportedMethods(api)), api);
  }

  /**
   * Runs {@code sending}, which sends one frame, if that is sure not to wait for the peer. False if
   * it was not run.
   */
  public boolean sendIfRoom(Runnable sending) {
    return ifRoom.test(sending);
  }

  public void receive(String frame) {
    Message message;
    try {
      message = Frames.decode(frame);
    } catch (Frames.Malformed e) {
      frames.accept(e.response);
      return;
    }
    if (message instanceof ResponseMessage response
        && endpoint.resolveMethod(response.getId()) == null) {
      return; // Nobody asked.
    }
    dispatched = null;
    endpoint.consume(message);
    CompletableFuture<?> answer = dispatched;
    if (answer != null && message instanceof RequestMessage request) {
      String key = key(request.getRawId());
      answering.put(key, answer);
      answer.whenComplete((result, failure) -> answering.remove(key, answer));
      if (answer instanceof Reply<?> reply) {
        reply.start();
      }
    }
  }

  /** Answers a frame that the transport could not hand over, such as one past its size limit. */
  public void refuse(RpcException error) {
    frames.accept(Frames.failure(null, error));
  }

  /** Fails the requests that the peer has not answered, and any later ones. */
  @Override
  public void close() {
    closed = true;
    List.copyOf(awaited)
        .forEach(request -> request.completeExceptionally(new ConnectionClosedException()));
  }

  private static String key(@Nullable Either<String, Number> id) {
    return id == null ? "null" : Json.write(id.get());
  }

  private static ResponseError describe(Throwable thrown) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (failure instanceof RpcException error) {
      return error.toResponseError();
    }
    if (failure instanceof OutOfMemoryError) {
      return new ResponseError(RpcException.INTERNAL_ERROR, "The process ran out of memory", null);
    }
    System.getLogger(Connection.class.getName())
        .log(System.Logger.Level.ERROR, "A request failed", failure);
    String cause = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    return new ResponseError(RpcException.INTERNAL_ERROR, "Internal error: " + cause, null);
  }

  /** lsp4j's endpoint, with ACP's cancellation in place of LSP's. */
  private final class AcpEndpoint extends RemoteEndpoint {
    AcpEndpoint() {
      super(message -> frames.accept(Frames.encode(message)), new Incoming(), Connection::describe);
    }

    @Override
    protected void sendCancelNotification(Either<String, Number> id) {
      notify(CANCEL_REQUEST, new CancelRequest(new JsonPrimitive(id.getLeft())));
    }

    @Override
    protected boolean handleCancellation(NotificationMessage message) {
      if (!message.getMethod().equals(CANCEL_REQUEST)) {
        return false;
      }
      if (message.getParams() instanceof JsonObject params && params.has("requestId")) {
        CompletableFuture<?> answer = answering.get(Json.write(params.get("requestId")));
        if (answer != null) {
          answer.cancel(false);
        }
      }
      return true;
    }
  }

  private final class Incoming implements Endpoint {
    @Override
    public CompletableFuture<?> request(String method, @Nullable Object params) {
      String first = awaitedFirst;
      if (first != null && !first.equals(method)) {
        throw new RpcException(RpcException.INVALID_REQUEST, "Call " + first + " before " + method);
      }
      Negotiation chooser = negotiation;
      if (chooser != null && chooser.method().equals(method)) {
        chooser.negotiator().accept((JsonElement) params);
      }
      CompletableFuture<?> answer = services.request(method, (JsonElement) params);
      awaitedFirst = null;
      dispatched = answer;
      return answer;
    }

    @Override
    public void notify(String method, @Nullable Object params) {
      try {
        if (awaitedFirst == null) {
          services.notify(method, (JsonElement) params);
        }
      } catch (RpcException e) {
        System.getLogger(Connection.class.getName())
            .log(System.Logger.Level.WARNING, "Ignored " + method + ": " + e.getMessage());
      }
    }
  }

  private final class Outgoing implements Endpoint {
    private final Map<String, JsonRpcMethod> methods;

    Outgoing(Map<String, JsonRpcMethod> methods) {
      this.methods = methods;
    }

    @Override
    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    public CompletableFuture<?> request(String method, Object params) {
      CompletableFuture<Object> result = new CompletableFuture<>();
      awaited.add(result);
      result.whenComplete((value, failure) -> awaited.remove(result));
      if (closed) {
        result.completeExceptionally(new ConnectionClosedException());
        return result;
      }
      Class<?> type = (Class<?>) requireNonNull(methods.get(method)).getReturnType();
      var sent = endpoint.request(method, params);
      sent.whenComplete((json, failure) -> settle(result, (JsonElement) json, type, failure));
      result.whenComplete(
          (value, failure) -> {
            if (result.isCancelled()) {
              sent.cancelRequest();
            }
          });
      return result;
    }

    @Override
    public void notify(String method, Object params) {
      endpoint.notify(method, params);
    }

    private static void settle(
        CompletableFuture<Object> result,
        @Nullable JsonElement json,
        Class<?> type,
        @Nullable Throwable failure) {
      if (failure != null) {
        result.completeExceptionally(
            failure instanceof ResponseErrorException e
                ? RpcException.from(e.getResponseError())
                : failure);
        return;
      }
      try {
        // Peers answer null where a result has nothing to say.
        result.complete(
            Json.bind(json == null || json.isJsonNull() ? new JsonObject() : json, type, "result"));
      } catch (JsonException e) {
        result.completeExceptionally(
            new RpcException(RpcException.INTERNAL_ERROR, "Unexpected answer: " + e.getMessage()));
      }
    }
  }
}
