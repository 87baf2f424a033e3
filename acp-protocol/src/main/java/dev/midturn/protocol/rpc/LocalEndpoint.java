package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.jspecify.annotations.Nullable;

/**
 * The methods that one side serves. It stands in front of lsp4j's endpoints to enforce the
 * handshake, to bind parameters strictly, and to refuse every unknown method: lsp4j answers {@code
 * $/x} with null.
 */
final class LocalEndpoint implements Endpoint {
  private record Handler(Object service, JsonRpcMethod method, Endpoint endpoint) {
    Object bind(@Nullable Object params) {
      try {
        return Json.bindFields(
            (JsonElement) params, (Class<?>) method.getParameterTypes()[0], "params");
      } catch (JsonException e) {
        throw RpcException.invalidParams(String.valueOf(e.getMessage()));
      }
    }
  }

  private record Handshake(String method, Consumer<@Nullable JsonElement> negotiator) {}

  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
  private volatile @Nullable Handshake handshake;
  private volatile boolean ready = true;

  void add(Object service) {
    Endpoint endpoint = ServiceEndpoints.toEndpoint(service);
    ServiceEndpoints.getSupportedMethods(service.getClass())
        .forEach((name, method) -> handlers.put(name, new Handler(service, method, endpoint)));
  }

  void remove(Object service) {
    handlers.values().removeIf(handler -> handler.service().equals(service));
  }

  void requireFirst(String method, Consumer<@Nullable JsonElement> negotiator) {
    handshake = new Handshake(method, negotiator);
    ready = false;
  }

  @Override
  public CompletableFuture<?> request(String method, @Nullable Object params) {
    Handshake first = handshake;
    if (first != null && first.method().equals(method)) {
      first.negotiator().accept((JsonElement) params);
    } else if (first != null && !ready) {
      throw new RpcException(
          RpcException.INVALID_REQUEST, "Call " + first.method() + " before " + method);
    }
    Handler handler = handlers.get(method);
    if (handler == null || handler.method().isNotification()) {
      throw new RpcException(RpcException.METHOD_NOT_FOUND, "Unknown method: " + method);
    }
    CompletableFuture<?> answer = handler.endpoint().request(method, handler.bind(params));
    ready = true;
    return answer;
  }

  @Override
  public void notify(String method, @Nullable Object params) {
    Handler handler = handlers.get(method);
    if (ready && handler != null && handler.method().isNotification()) {
      handler.endpoint().notify(method, handler.bind(params));
    }
  }
}
