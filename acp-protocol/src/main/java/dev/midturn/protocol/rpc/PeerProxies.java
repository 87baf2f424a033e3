package dev.midturn.protocol.rpc;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.services.EndpointProxy;
import org.eclipse.lsp4j.jsonrpc.services.JsonDelegate;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.jspecify.annotations.Nullable;

/**
 * Makes lsp4j's proxies for the other side, with results that are bound as strictly as parameters.
 */
final class PeerProxies {
  /** The answer to one request. */
  private static final class PendingResponse extends CompletableFuture<Object> {
    private final CompletableFuture<?> sent;
    private volatile boolean withdrawn;

    PendingResponse(CompletableFuture<?> sent, Class<?> type) {
      this.sent = sent;
      sent.whenComplete((json, failure) -> settle((JsonElement) json, failure, type));
    }

    /**
     * Tells the peer on this thread. In a dependent stage, that could come after later messages.
     */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      if (!isDone()) {
        withdrawn = true;
        sent.cancel(false);
      }
      return super.cancel(mayInterruptIfRunning);
    }

    private void settle(@Nullable JsonElement json, @Nullable Throwable failure, Class<?> type) {
      if (withdrawn) {
        return;
      } else if (failure != null) {
        completeExceptionally(
            failure instanceof ResponseErrorException e
                ? new RpcException(e.getResponseError())
                : failure);
        return;
      }
      try {
        complete(Json.bindFields(json, type, "result"));
      } catch (JsonException e) {
        completeExceptionally(RpcException.internalError("Unexpected answer: " + e.getMessage()));
      }
    }
  }

  private final Endpoint remote;
  private final Set<PendingResponse> pendingResponses = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  PeerProxies(Endpoint remote) {
    this.remote = remote;
  }

  <T> T create(Class<T> api) {
    Map<String, JsonRpcMethod> methods = ServiceEndpoints.getSupportedMethods(api);
    Endpoint typed =
        new Endpoint() {
          @Override
          public CompletableFuture<?> request(String method, Object params) {
            return send(
                method, params, (Class<?>) requireNonNull(methods.get(method)).getReturnType());
          }

          @Override
          public void notify(String method, Object params) {
            remote.notify(method, params);
          }
        };
    InvocationHandler calls = new EndpointProxy(typed, api);
    return api.cast(
        Proxy.newProxyInstance(
            api.getClassLoader(),
            new Class<?>[] {api},
            (proxy, method, arguments) -> invoke(calls, proxy, method, arguments)));
  }

  /** Fails the requests that have no answer, and any later ones. */
  void close() {
    closed = true;
    pendingResponses.forEach(
        response -> response.completeExceptionally(new ConnectionClosedException()));
  }

  /** lsp4j's handler cannot run default methods, and does not say when an annotation is missing. */
  private static @Nullable Object invoke(
      InvocationHandler calls, Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class
        || Stream.of(JsonRequest.class, JsonNotification.class, JsonDelegate.class)
            .anyMatch(method::isAnnotationPresent)) {
      return calls.invoke(proxy, method, arguments);
    } else if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    throw new IllegalArgumentException(method.getName() + " needs @" + JsonRequest.class.getName());
  }

  private CompletableFuture<?> send(String method, Object params, Class<?> type) {
    if (closed) {
      return CompletableFuture.failedFuture(new ConnectionClosedException());
    }
    PendingResponse response = new PendingResponse(remote.request(method, params), type);
    pendingResponses.add(response);
    response.whenComplete((result, failure) -> pendingResponses.remove(response));
    if (closed) {
      close(); // It came between the look above and the registration.
    }
    return response;
  }
}
