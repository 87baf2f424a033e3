package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.jspecify.annotations.Nullable;

/** The methods that one side serves: binds their parameters and calls them through lsp4j. */
final class Services {
  private record Handler(JsonRpcMethod method, Endpoint endpoint) {}

  /** Its annotations are read when a call first gets as far as it, so a start reads few. */
  private static final class Service {
    private final Object target;

    private @Nullable Map<String, Handler> handlers;

    Service(Object target) {
      this.target = target;
    }

    synchronized @Nullable Handler handler(String name) {
      if (handlers == null) {
        handlers = new HashMap<>();
        Endpoint endpoint = ServiceEndpoints.toEndpoint(target);
        for (JsonRpcMethod method :
            ServiceEndpoints.getSupportedMethods(target.getClass()).values()) {
          handlers.put(method.getMethodName(), new Handler(method, endpoint));
        }
      }
      return handlers.get(name);
    }
  }

  private final List<Service> latestFirst = new CopyOnWriteArrayList<>();

  void add(Object service) {
    latestFirst.add(0, new Service(service));
  }

  void remove(Object service) {
    latestFirst.removeIf(served -> served.target.equals(service));
  }

  CompletableFuture<?> request(String method, @Nullable JsonElement params) {
    Handler handler = handler(method);
    if (handler == null || handler.method().isNotification()) {
      throw new RpcException(RpcException.METHOD_NOT_FOUND, "Unknown method: " + method);
    }
    return handler.endpoint().request(method, bind(handler.method(), params));
  }

  void notify(String method, @Nullable JsonElement params) {
    Handler handler = handler(method);
    if (handler != null && handler.method().isNotification()) {
      handler.endpoint().notify(method, bind(handler.method(), params));
    }
  }

  private @Nullable Handler handler(String method) {
    for (Service service : latestFirst) {
      Handler handler = service.handler(method);
      if (handler != null) {
        return handler;
      }
    }
    return null;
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
