package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.json.WriteNull;
import org.jspecify.annotations.Nullable;

/** The JSON-RPC envelope. */
public final class Frames {
  private static final String VERSION = "2.0";

  private record Call(String jsonrpc, @Nullable JsonElement id, String method, Object params) {}

  private record Success(String jsonrpc, JsonElement id, @WriteNull @Nullable Object result) {}

  private record Failure(String jsonrpc, @WriteNull @Nullable JsonElement id, Problem error) {}

  private record Problem(int code, String message, @Nullable Object data) {}

  private record ReceivedProblem(int code, String message, @Nullable JsonElement data) {}

  private Frames() {}

  /** A request, or with no {@code id} a notification. */
  public static String call(@Nullable JsonElement id, String method, Object params) {
    return Json.write(new Call(VERSION, id, method, params));
  }

  /** The error response to request {@code id}, or with none to a frame that could not be read. */
  public static String failure(@Nullable JsonElement id, RpcException error) {
    return Json.write(
        new Failure(VERSION, id, new Problem(error.code(), error.getMessage(), error.data())));
  }

  static String success(JsonElement id, @Nullable Object result) {
    return Json.write(new Success(VERSION, id, result));
  }

  static Incoming read(String frame) {
    JsonElement json;
    try {
      json = Json.parse(frame);
    } catch (JsonException e) {
      return new Incoming.Malformed(
          null, new RpcException(RpcException.PARSE_ERROR, "The message is not valid JSON"));
    }
    if (!(json instanceof JsonObject object)) {
      return invalid(null, "A message must be a JSON object; batches are not supported");
    }
    JsonElement id = object.get("id");
    if (id != null && !isId(id)) {
      return invalid(null, "id must be a string, a number or null");
    } else if (!new JsonPrimitive(VERSION).equals(object.get("jsonrpc"))) {
      return invalid(id, "jsonrpc must be \"2.0\"");
    } else if (object.get("method") instanceof JsonPrimitive method && Json.isText(method)) {
      return id == null
          ? new Incoming.Notification(method.getAsString(), object.get("params"))
          : new Incoming.Request(id, method.getAsString(), object.get("params"));
    } else if (id != null
        && !object.has("method")
        && (object.has("result") || object.has("error"))) {
      return new Incoming.Response(id, object.get("result"), error(object.get("error")));
    }
    return invalid(id, "method must be a string");
  }

  private static boolean isId(JsonElement json) {
    return json.isJsonNull()
        || (json instanceof JsonPrimitive id && (id.isNumber() || Json.isText(id)));
  }

  private static @Nullable RpcException error(@Nullable JsonElement json) {
    if (json == null || json.isJsonNull()) {
      return null;
    }
    try {
      ReceivedProblem problem = Json.bind(json, ReceivedProblem.class, "error");
      String reason =
          problem.data() instanceof JsonObject data
                  && data.get("reason") instanceof JsonPrimitive text
              ? text.getAsString()
              : null;
      return new RpcException(problem.code(), problem.message(), reason);
    } catch (JsonException e) {
      // A response is never answered, but whoever waits for it must hear that it failed.
      return new RpcException(RpcException.INTERNAL_ERROR, String.valueOf(e.getMessage()));
    }
  }

  private static Incoming invalid(@Nullable JsonElement id, String message) {
    return new Incoming.Malformed(id, new RpcException(RpcException.INVALID_REQUEST, message));
  }
}
