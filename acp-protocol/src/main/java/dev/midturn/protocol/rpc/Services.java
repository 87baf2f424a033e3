package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.jspecify.annotations.Nullable;

/** The methods that one side serves: binds their parameters and calls them through lsp4j. */
final class Services {
  private record Handler(JsonRpcMethod method, Endpoint endpoint) {}

  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();

  void add(Object service) {
    Endpoint endpoint = ServiceEndpoints.toEndpoint(service);
    for (JsonRpcMethod method : ServiceEndpoints.getSupportedMethods(service.getClass()).values()) {
      handlers.put(method.getMethodName(), new Handler(method, endpoint));
    }
  }

  void remove(Object service) {
    handlers.keySet().removeAll(ServiceEndpoints.getSupportedMethods(service.getClass()).keySet());
  }

  CompletableFuture<?> request(String method, @Nullable JsonElement params) {
    Handler handler = handlers.get(method);
    if (handler == null || handler.method().isNotification()) {
      throw new RpcException(RpcException.METHOD_NOT_FOUND, "Unknown method: " + method);
    }
    return handler.endpoint().request(method, bind(handler.method(), params));
  }

  void notify(String method, @Nullable JsonElement params) {
    Handler handler = handlers.get(method);
    if (handler != null && handler.method().isNotification()) {
      handler.endpoint().notify(method, bind(handler.method(), params));
    }
  }

  private static Object bind(JsonRpcMethod method, @Nullable JsonElement params) {
    // Without params, the error names the first field that is needed.
    JsonElement fields = params == null || params.isJsonNull() ? new JsonObject() : params;
    try {
      return Json.bind(fields, (Class<?>) method.getParameterTypes()[0], "params");
    } catch (JsonException e) {
      throw RpcException.invalidParams(String.valueOf(e.getMessage()));
    }
  }
}
