package dev.midturn.protocol.rpc;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC error, thrown by a handler to answer with it or received from the peer. */
public final class RpcException extends RuntimeException {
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

  private final int code;
  private final @Nullable String reason;
  private final transient @Nullable Object data;

  public RpcException(int code, String message) {
    this(code, message, null);
  }

  public RpcException(int code, String message, @Nullable String reason) {
    this(code, message, reason, reason == null ? null : Map.of("reason", reason));
  }

  private RpcException(int code, String message, @Nullable String reason, @Nullable Object data) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.data = data;
  }

  /** An error whose {@code data} is a record that ACP defines for its code. */
  public static RpcException withData(int code, String message, Record data) {
    return new RpcException(code, message, null, data);
  }

  public static RpcException invalidParams(String message) {
    return new RpcException(INVALID_PARAMS, message);
  }

  public int code() {
    return code;
  }

  /** The machine-readable cause, sent as {@code data.reason}. */
  public @Nullable String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  @Nullable Object data() {
    return data;
  }
}
