package dev.midturn.protocol.rpc;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.concurrent.CompletionException;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC error, thrown by a handler to answer with it or received from the peer. */
public final class RpcException extends ResponseErrorException {
  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;
  public static final int REQUEST_CANCELLED = -32800;
  public static final int NOT_FOUND = -32002;
  public static final int UNSUPPORTED_VERSION = -32022;

  /** On standard methods. Editors answer it with a login screen. */
  public static final int AUTH_REQUIRED = -32000;

  /** The same code on {@code _zcoder/} and {@code _midturn/} methods. */
  public static final int QUEUE_CONFLICT = -32000;

  public RpcException(int code, String message) {
    this(code, message, null);
  }

  public RpcException(int code, String message, @Nullable String reason) {
    this(new ResponseError(code, message, reason == null ? null : reasonData(reason)));
  }

  RpcException(ResponseError error) {
    super(error);
  }

  /** An error whose {@code data} is a record that ACP defines for its code. */
  public static RpcException withData(int code, String message, Record data) {
    return new RpcException(new ResponseError(code, message, data));
  }

  public static RpcException invalidParams(String message) {
    return new RpcException(INVALID_PARAMS, message);
  }

  public static RpcException internalError(String message) {
    return new RpcException(INTERNAL_ERROR, message);
  }

  /** What a request's future has failed with, without the wrapper that a later stage adds. */
  public static Throwable unwrap(Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }

  public int code() {
    return getResponseError().getCode();
  }

  /** The machine-readable cause, sent as {@code data.reason}. */
  public @Nullable String reason() {
    return getResponseError().getData() instanceof JsonObject data
            && data.get("reason") instanceof JsonPrimitive reason
        ? reason.getAsString()
        : null;
  }

  @Override
  public String getMessage() {
    return getResponseError().getMessage();
  }

  private static JsonObject reasonData(String reason) {
    JsonObject data = new JsonObject();
    data.addProperty("reason", reason);
    return data;
  }
}
