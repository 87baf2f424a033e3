package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.json.WriteNull;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.jspecify.annotations.Nullable;

/**
 * The JSON-RPC envelope. It stands in for lsp4j's {@code MessageJsonHandler}, which accepts broken
 * JSON, overflows on large ids and leaves out nulls. Parameters and results stay JSON trees here.
 */
public final class Frames {
  private static final String VERSION = "2.0";

  /** A frame that is no JSON-RPC message. The response bears its id, if one could be read. */
  static final class Malformed extends Exception {
    final String response;

    Malformed(@Nullable Either<String, Number> id, int code, String message) {
      super(message);
      this.response = failure(raw(id), new ResponseError(code, message, null));
    }
  }

  private record Request(
      String jsonrpc, @Nullable Object id, String method, @Nullable Object params) {}

  private record Success(
      String jsonrpc, @WriteNull @Nullable Object id, @WriteNull @Nullable Object result) {}

  private record Failure(String jsonrpc, @WriteNull @Nullable Object id, Problem error) {}

  private record Problem(int code, String message, @Nullable Object data) {}

  private record ReceivedProblem(int code, String message, @Nullable JsonElement data) {}

  private Frames() {}

  /** A request, or with no {@code id} a notification, for a program that relays frames itself. */
  public static String call(@Nullable JsonElement id, String method, Object params) {
    return Json.write(new Request(VERSION, id, method, params));
  }

  /** The error response to request {@code id}, or with none to a frame that could not be read. */
  public static String failure(@Nullable JsonElement id, RpcException error) {
    return failure(id, error.toResponseError());
  }

  static Message decode(String frame) throws Malformed {
    JsonElement json;
    try {
      json = Json.parse(frame);
    } catch (JsonException e) {
      throw new Malformed(null, RpcException.PARSE_ERROR, "The message is not valid JSON");
    }
    if (!(json instanceof JsonObject object)) {
      throw invalid(null, "A message must be a JSON object; batches are not supported");
    }
    Either<String, Number> id = id(object.get("id"));
    if (!new JsonPrimitive(VERSION).equals(object.get("jsonrpc"))) {
      throw invalid(id, "jsonrpc must be \"2.0\"");
    }
    if (object.get("method") instanceof JsonPrimitive method && Json.isText(method)) {
      return object.has("id")
          ? request(id, method.getAsString(), object)
          : notification(method.getAsString(), object);
    } else if (!object.has("method")
        && object.has("id")
        && (object.has("result") || object.has("error"))) {
      return response(id, object);
    }
    throw invalid(id, "method must be a string");
  }

  static String encode(Message message) {
    if (message instanceof NotificationMessage it) {
      return Json.write(new Request(VERSION, null, it.getMethod(), it.getParams()));
    } else if (message instanceof RequestMessage it) {
      return Json.write(new Request(VERSION, it.getRawId().get(), it.getMethod(), it.getParams()));
    }
    ResponseMessage response = (ResponseMessage) message;
    return response.getError() == null
        ? Json.write(new Success(VERSION, raw(response.getRawId()), response.getResult()))
        : failure(raw(response.getRawId()), response.getError());
  }

  private static String failure(@Nullable Object id, ResponseError error) {
    return Json.write(
        new Failure(
            VERSION, id, new Problem(error.getCode(), error.getMessage(), error.getData())));
  }

  /** Reads an id, keeping a number's digits as they were written. */
  private static @Nullable Either<String, Number> id(@Nullable JsonElement json) throws Malformed {
    if (json == null || json.isJsonNull()) {
      return null;
    } else if (json instanceof JsonPrimitive id && (id.isNumber() || Json.isText(id))) {
      return id.isString() ? Either.forLeft(id.getAsString()) : Either.forRight(id.getAsNumber());
    }
    throw invalid(null, "id must be a string, a number or null");
  }

  private static @Nullable Object raw(@Nullable Either<String, Number> id) {
    return id == null ? null : id.get();
  }

  private static Message request(
      @Nullable Either<String, Number> id, String method, JsonObject json) {
    RequestMessage request = new RequestMessage();
    request.setRawId(id);
    request.setMethod(method);
    request.setParams(json.get("params"));
    return request;
  }

  private static Message notification(String method, JsonObject json) {
    NotificationMessage notification = new NotificationMessage();
    notification.setMethod(method);
    notification.setParams(json.get("params"));
    return notification;
  }

  private static Message response(@Nullable Either<String, Number> id, JsonObject json) {
    ResponseMessage response = new ResponseMessage();
    response.setRawId(id);
    JsonElement error = json.get("error");
    if (error == null || error.isJsonNull()) {
      response.setResult(json.get("result"));
      return response;
    }
    try {
      ReceivedProblem problem = Json.bind(error, ReceivedProblem.class, "error");
      response.setError(new ResponseError(problem.code(), problem.message(), problem.data()));
    } catch (JsonException e) {
      // A response is never answered, but whoever waits for it must hear that it failed.
      response.setError(new ResponseError(RpcException.INTERNAL_ERROR, e.getMessage(), null));
    }
    return response;
  }

  private static Malformed invalid(@Nullable Either<String, Number> id, String message) {
    return new Malformed(id, RpcException.INVALID_REQUEST, message);
  }
}
