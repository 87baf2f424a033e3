package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.annotation.Annotations;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one side asks of the other, and the requests that have no answer yet. */
final class OutgoingCalls implements InvocationHandler {
  private record CancelRequest(JsonElement requestId) {}

  private record Awaited(Class<?> type, CompletableFuture<Object> result) {}

  private final Consumer<String> frames;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, Awaited> awaited = new ConcurrentHashMap<>();
  private volatile boolean closed;

  OutgoingCalls(Consumer<String> frames) {
    this.frames = frames;
  }

  <T> T through(Class<T> api) {
    return api.cast(Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, this));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this);
    }
    String name = Annotations.of(method.getDeclaringClass()).value(method, RpcMethod.class);
    if (name == null && method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    } else if (name == null) {
      throw new IllegalArgumentException(method.getName() + " needs @" + RpcMethod.class.getName());
    } else if (method.getGenericReturnType() instanceof ParameterizedType future) {
      return request(name, arguments[0], (Class<?>) future.getActualTypeArguments()[0]);
    }
    notify(name, arguments[0]);
    return null;
  }

  void notify(String method, Object params) {
    frames.accept(Frames.call(null, method, params));
  }

  /** A response that nobody waits for is ignored. */
  void settle(Incoming.Response response) {
    Awaited request =
        response.id().isJsonNull() ? null : awaited.remove(response.id().getAsString());
    if (request == null) {
      return;
    } else if (response.error() != null) {
      request.result().completeExceptionally(response.error());
      return;
    }
    try {
      request.result().complete(Json.bindFields(response.result(), request.type(), "result"));
    } catch (JsonException e) {
      request
          .result()
          .completeExceptionally(
              new RpcException(
                  RpcException.INTERNAL_ERROR, "Unexpected answer: " + e.getMessage()));
    }
  }

  /** Fails the requests that have no answer, and any later ones. */
  void close() {
    closed = true;
    for (Awaited request : awaited.values()) {
      request.result().completeExceptionally(new ConnectionClosedException());
    }
  }

  private CompletableFuture<Object> request(String method, Object params, Class<?> type) {
    JsonPrimitive id = new JsonPrimitive(Long.toString(lastId.incrementAndGet()));
    String frame = Frames.call(id, method, params);
    CompletableFuture<Object> result =
        new CompletableFuture<>() {
          // Not in a dependent stage: another thread may take that over, and send it out of order.
          @Override
          public boolean cancel(boolean mayInterruptIfRunning) {
            if (awaited.remove(id.getAsString()) != null) {
              OutgoingCalls.this.notify(Connection.CANCEL_REQUEST, new CancelRequest(id));
            }
            return super.cancel(mayInterruptIfRunning);
          }
        };
    awaited.put(id.getAsString(), new Awaited(type, result));
    result.whenComplete((value, failure) -> awaited.remove(id.getAsString()));
    if (closed) {
      result.completeExceptionally(new ConnectionClosedException());
    } else {
      frames.accept(frame);
    }
    return result;
  }
}
