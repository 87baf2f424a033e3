package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import org.jspecify.annotations.Nullable;

/** A frame that has been read. Its parameters or its result are not bound to records yet. */
sealed interface Incoming {
  /** {@code id} is a string, a number with its digits as they were written, or JSON's null. */
  record Request(JsonElement id, String method, @Nullable JsonElement params) implements Incoming {}

  record Notification(String method, @Nullable JsonElement params) implements Incoming {}

  record Response(JsonElement id, @Nullable JsonElement result, @Nullable RpcException error)
      implements Incoming {}

  /** No JSON-RPC message. It has the {@code id} if one could be read. */
  record Malformed(@Nullable JsonElement id, RpcException error) implements Incoming {}
}
