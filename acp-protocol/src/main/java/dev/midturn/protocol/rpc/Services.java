package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import dev.midturn.protocol.annotation.Annotations;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The methods that one side serves: finds them by name, binds their parameters and calls them. */
final class Services {
  private record Handler(Object target, Method method) {
    boolean isNotification() {
      return method.getReturnType() == void.class;
    }

    Object call(@Nullable JsonElement params) {
      try {
        return method.invoke(
            target, Json.bindFields(params, method.getParameterTypes()[0], "params"));
      } catch (JsonException e) {
        throw RpcException.invalidParams(String.valueOf(e.getMessage()));
      } catch (InvocationTargetException e) {
        throw new CompletionException(e.getCause());
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Its methods are listed when a call first gets as far as it, so a start lists few. */
  private static final class Service {
    private final Object target;
    private @Nullable Map<String, Handler> handlers;

    Service(Object target) {
      this.target = target;
    }

    synchronized @Nullable Handler handler(String name) {
      if (handlers == null) {
        handlers = new HashMap<>();
        list(target.getClass(), handlers);
      }
      return handlers.get(name);
    }

    private void list(Class<?> type, Map<String, Handler> found) {
      for (Class<?> api : type.getInterfaces()) {
        list(api, found);
      }
      if (type.getSuperclass() != null && type.getSuperclass() != Object.class) {
        list(type.getSuperclass(), found);
      }
      Annotations annotations = Annotations.of(type);
      if (annotations.mention(RpcMethod.class)) {
        for (Method method : type.getDeclaredMethods()) {
          String name = annotations.value(method, RpcMethod.class);
          if (name != null) {
            method.setAccessible(true);
            found.put(name, new Handler(target, method));
          }
        }
      }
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
    if (handler == null || handler.isNotification()) {
      throw new RpcException(RpcException.METHOD_NOT_FOUND, "Unknown method: " + method);
    }
    return (CompletableFuture<?>) handler.call(params);
  }

  void notify(String method, @Nullable JsonElement params) {
    Handler handler = handler(method);
    if (handler != null && handler.isNotification()) {
      var unused = handler.call(params);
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
}
