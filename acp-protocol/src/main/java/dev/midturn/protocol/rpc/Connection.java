package dev.midturn.protocol.rpc;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.protocol.json.Json;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One end of a JSON-RPC conversation over any transport that carries whole frames.
 *
 * <p>One thread at a time calls {@link #receive}, and handlers run on it, so they must not wait;
 * slow work goes into a {@link Reply}. Any thread may send. No frame, however bad, ends the
 * connection.
 */
public final class Connection implements AutoCloseable {
  static final String CANCEL_REQUEST = "$/cancel_request";

  private record Negotiation(String method, Consumer<@Nullable JsonElement> negotiator) {}

  private final Consumer<String> frames;
  private final Predicate<Runnable> ifRoom;
  private final Services services = new Services();
  private final OutgoingCalls calls;

  /** By the request's id as JSON text, in which 1 and "1" differ. */
  private final Map<String, CompletableFuture<?>> answering = new ConcurrentHashMap<>();

  private volatile @Nullable String awaitedFirst;
  private volatile @Nullable Negotiation negotiation;

  /** Creates a connection that hands each outgoing frame to {@code frames}. */
  public Connection(Consumer<String> frames) {
    this(frames, sending -> false);
  }

  Connection(Consumer<String> frames, Predicate<Runnable> ifRoom) {
    this.ifRoom = ifRoom;
    this.frames = frames;
    this.calls = new OutgoingCalls(frames);
  }

  /** Serves each {@link RpcMethod} of {@code service}. */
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
   * The peer as an interface of {@link RpcMethod}s. Its futures fail with {@link RpcException} or
   * {@link ConnectionClosedException}; cancelling one sends {@code $/cancel_request}.
   */
  public <T> T peer(Class<T> api) {
    return calls.through(api);
  }

  /** Sends a notification without the cost of a {@link #peer} proxy. */
  public void notify(String method, Object params) {
    calls.notify(method, params);
  }

  /**
   * Runs {@code sending}, which sends one frame, if that is sure not to wait for the peer. False if
   * it was not run.
   */
  public boolean sendIfRoom(Runnable sending) {
    return ifRoom.test(sending);
  }

  public void receive(String frame) {
    Incoming incoming = Frames.read(frame);
    if (incoming instanceof Incoming.Request request) {
      answer(request);
    } else if (incoming instanceof Incoming.Notification notification) {
      heed(notification);
    } else if (incoming instanceof Incoming.Response response) {
      calls.settle(response);
    } else if (incoming instanceof Incoming.Malformed malformed) {
      frames.accept(Frames.failure(malformed.id(), malformed.error()));
    }
  }

  /** Answers a frame that the transport could not hand over, such as one past its size limit. */
  public void refuse(RpcException error) {
    frames.accept(Frames.failure(null, error));
  }

  /** Fails the requests that the peer has not answered, and any later ones. */
  @Override
  public void close() {
    calls.close();
  }

  private void answer(Incoming.Request request) {
    CompletableFuture<?> answer = dispatch(request);
    String key = Json.write(request.id());
    answering.put(key, answer);
    answer.whenComplete(
        (result, failure) -> {
          answering.remove(key, answer);
          frames.accept(response(request.id(), result, failure));
        });
    if (answer instanceof Reply<?> reply) {
      reply.start();
    }
  }

  private CompletableFuture<?> dispatch(Incoming.Request request) {
    String method = request.method();
    try {
      String first = awaitedFirst;
      if (first != null && !first.equals(method)) {
        throw new RpcException(RpcException.INVALID_REQUEST, "Call " + first + " before " + method);
      }
      Negotiation chooser = negotiation;
      if (chooser != null && chooser.method().equals(method)) {
        chooser.negotiator().accept(request.params());
      }
      CompletableFuture<?> answer = services.request(method, request.params());
      awaitedFirst = null;
      return answer;
    } catch (RuntimeException | OutOfMemoryError e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void heed(Incoming.Notification notification) {
    try {
      if (notification.method().equals(CANCEL_REQUEST)) {
        cancel(notification.params());
      } else if (awaitedFirst == null) {
        services.notify(notification.method(), notification.params());
      }
    } catch (RuntimeException e) {
      System.getLogger(Connection.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "Ignored " + notification.method() + ": " + describe(e).getMessage());
    }
  }

  private void cancel(@Nullable JsonElement params) {
    if (params instanceof JsonObject fields && fields.has("requestId")) {
      CompletableFuture<?> answer = answering.get(Json.write(fields.get("requestId")));
      if (answer != null) {
        answer.cancel(false);
      }
    }
  }

  private static String response(
      JsonElement id, @Nullable Object result, @Nullable Throwable failure) {
    try {
      return failure == null ? Frames.success(id, result) : Frames.failure(id, describe(failure));
    } catch (RuntimeException | OutOfMemoryError unwritable) {
      return Frames.failure(id, describe(unwritable));
    }
  }

  private static RpcException describe(Throwable thrown) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (failure instanceof RpcException error) {
      return error;
    } else if (failure instanceof CancellationException) {
      return new RpcException(RpcException.REQUEST_CANCELLED, "The request was cancelled");
    } else if (failure instanceof OutOfMemoryError) {
      return new RpcException(RpcException.INTERNAL_ERROR, "The process ran out of memory");
    }
    System.getLogger(Connection.class.getName())
        .log(System.Logger.Level.ERROR, "A call failed", failure);
    String cause = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    return new RpcException(RpcException.INTERNAL_ERROR, "Internal error: " + cause);
  }
}
