package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.json.WriteNull;
import java.io.IOException;
import java.io.StringReader;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.jspecify.annotations.Nullable;

/**
 * Turns frames into lsp4j's messages and back. It stands in for lsp4j's own parser, which accepts
 * broken JSON, overflows on large ids and leaves out nulls. Parameters and results stay JSON trees.
 */
public final class Frames {
  private static final String VERSION = "2.0";

  /** A frame that is no JSON-RPC message. */
  static final class MalformedException extends Exception {
    private final String response;

    MalformedException(@Nullable JsonElement id, int code, String message) {
      super(message);
      response = failure(id, new RpcException(code, message));
    }

    /** The error to answer with, under the frame's id if one could be read. */
    String response() {
      return response;
    }
  }

  private record Call(
      String jsonrpc, @Nullable JsonElement id, String method, @Nullable Object params) {}

  private record Success(String jsonrpc, JsonElement id, @WriteNull @Nullable Object result) {}

  private record Failure(String jsonrpc, @WriteNull @Nullable JsonElement id, Problem error) {}

  private record Problem(int code, String message, @Nullable Object data) {}

  private record ReceivedProblem(int code, String message, @Nullable JsonElement data) {}

  private Frames() {}

  /** A request, or with no {@code id} a notification, for a program that relays frames itself. */
  public static String call(@Nullable JsonElement id, String method, Object params) {
    return Json.write(new Call(VERSION, id, method, params));
  }

  /** The error response to request {@code id}, or with none to a frame that could not be read. */
  public static String failure(@Nullable JsonElement id, RpcException error) {
    return failure(id, error.getResponseError());
  }

  private static String failure(@Nullable JsonElement id, ResponseError error) {
    return Json.write(
        new Failure(
            VERSION, id, new Problem(error.getCode(), error.getMessage(), error.getData())));
  }

  static String encode(Message message) {
    if (message instanceof NotificationMessage notification) {
      return call(null, notification.getMethod(), notification.getParams());
    } else if (message instanceof RequestMessage request) {
      return call(idAsJson(request.getRawId()), request.getMethod(), request.getParams());
    }
    ResponseMessage response = (ResponseMessage) message;
    JsonElement id = idAsJson(response.getRawId());
    return response.getError() == null
        ? Json.write(new Success(VERSION, id, response.getResult()))
        : failure(id, response.getError());
  }

  static Message decode(String frame) throws MalformedException {
    JsonElement json;
    try {
      json = Json.parse(frame);
    } catch (JsonException e) {
      throw new MalformedException(null, RpcException.PARSE_ERROR, "The message is not valid JSON");
    }
    if (!(json instanceof JsonObject object)) {
      throw invalid(null, "A message must be a JSON object; batches are not supported");
    }
    JsonElement id = object.get("id");
    Either<String, Number> rawId = readId(id);
    if (!new JsonPrimitive(VERSION).equals(object.get("jsonrpc"))) {
      throw invalid(id, "jsonrpc must be \"2.0\"");
    } else if (object.get("method") instanceof JsonPrimitive method && Json.isText(method)) {
      return id == null
          ? notification(method.getAsString(), object.get("params"))
          : request(rawId, method.getAsString(), object.get("params"));
    } else if (id != null
        && !object.has("method")
        && (object.has("result") || object.has("error"))) {
      return response(rawId, object.get("result"), readError(object.get("error")));
    }
    throw invalid(id, "method must be a string");
  }

  static ResponseMessage response(
      @Nullable Either<String, Number> id,
      @Nullable JsonElement result,
      @Nullable ResponseError error) {
    ResponseMessage response = new ResponseMessage();
    response.setRawId(id);
    response.setResult(result);
    response.setError(error);
    return response;
  }

  /** The id of the request that begins with {@code start}, if it comes before the parameters. */
  static @Nullable JsonElement requestIdIn(String start) {
    JsonObject head = new JsonObject();
    try (JsonReader reader = new JsonReader(new StringReader(start))) {
      reader.beginObject();
      while (!(head.has("id") && head.has("method"))) {
        head.add(reader.nextName(), JsonParser.parseReader(reader));
      }
      return idAsJson(readId(head.get("id")));
    } catch (IOException | JsonParseException | IllegalStateException | MalformedException e) {
      return null;
    }
  }

  static JsonElement idAsJson(@Nullable Either<String, Number> id) {
    return id == null ? JsonNull.INSTANCE : id.map(JsonPrimitive::new, JsonPrimitive::new);
  }

  private static Message request(
      @Nullable Either<String, Number> id, String method, @Nullable JsonElement params) {
    RequestMessage request = new RequestMessage();
    request.setRawId(id);
    request.setMethod(method);
    request.setParams(params);
    return request;
  }

  private static Message notification(String method, @Nullable JsonElement params) {
    NotificationMessage notification = new NotificationMessage();
    notification.setMethod(method);
    notification.setParams(params);
    return notification;
  }

  /** A number keeps its digits as they were written, however many there are. */
  private static @Nullable Either<String, Number> readId(@Nullable JsonElement json)
      throws MalformedException {
    if (json == null || json.isJsonNull()) {
      return null;
    } else if (json instanceof JsonPrimitive id && (id.isNumber() || Json.isText(id))) {
      return id.isNumber() ? Either.forRight(id.getAsNumber()) : Either.forLeft(id.getAsString());
    }
    throw invalid(null, "id must be a string, a number or null");
  }

  private static @Nullable ResponseError readError(@Nullable JsonElement json) {
    if (json == null || json.isJsonNull()) {
      return null;
    }
    try {
      ReceivedProblem problem = Json.bind(json, ReceivedProblem.class, "error");
      return new ResponseError(problem.code(), problem.message(), problem.data());
    } catch (JsonException e) {
      // A response is never answered, but whoever waits for it must hear that it failed.
      return new ResponseError(RpcException.INTERNAL_ERROR, e.getMessage(), null);
    }
  }

  private static MalformedException invalid(@Nullable JsonElement id, String message) {
    return new MalformedException(id, RpcException.INVALID_REQUEST, message);
  }
}
