package dev.midturn.front.remote.relay;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.RpcException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** As much of a JSON-RPC frame as the relay needs. The rest passes through unread. */
record Envelope(JsonObject json) {
  static final String CANCEL = "session/cancel";
  static final String WITHDRAWAL = "$/cancel_request";
  static final String PROMPT = "session/prompt";
  private static final Set<String> ENDERS = Set.of(CANCEL, "session/close", "session/delete");
  private static final String KEY = "idempotencyKey";

  /**
   * Treats a frame that is no JSON object as having no fields, and leaves it to the receiver to
   * refuse.
   */
  static Envelope of(String frame) {
    JsonElement json = Json.tryParse(frame).orElse(null);
    return new Envelope(json instanceof JsonObject object ? object : new JsonObject());
  }

  @Nullable JsonElement id() {
    return json.get("id") instanceof JsonPrimitive id ? id : null;
  }

  String method() {
    return json.get("method") instanceof JsonPrimitive method ? method.getAsString() : "";
  }

  boolean isRequest() {
    return id() != null && json.has("method");
  }

  boolean isResponse() {
    return !json.has("method") && (isSuccess() || json.has("error"));
  }

  boolean isSuccess() {
    return json.has("result");
  }

  /** The session that its parameters or its result name. */
  @Nullable SessionId session() {
    return json.get(isSuccess() ? "result" : "params") instanceof JsonObject fields
            && fields.get("sessionId") instanceof JsonPrimitive id
        ? new SessionId(id.getAsString())
        : null;
  }

  boolean isNotFound() {
    return json.get("error") instanceof JsonObject error
        && new JsonPrimitive(RpcException.NOT_FOUND).equals(error.get("code"));
  }

  boolean isCancel() {
    return method().equals(CANCEL) && session() != null;
  }

  /** The place in its session's journal that a notification brings the editor to. */
  Optional<JournalPosition> position() {
    return json.get("params") instanceof JsonObject params && params.has("_meta")
        ? Optional.ofNullable(
            Json.bind(params.get("_meta"), JournalPosition.Meta.class, "_meta").midturn())
        : Optional.empty();
  }

  /** The request that a {@code $/cancel_request} names. */
  @Nullable JsonElement withdrawn() {
    return method().equals(WITHDRAWAL) && json.get("params") instanceof JsonObject params
        ? params.get("requestId")
        : null;
  }

  /** Whether this frame of the editor's means that it no longer wants {@code prompt} delivered. */
  boolean takesBack(Envelope prompt) {
    return ENDERS.contains(method())
        ? Objects.equals(session(), prompt.session())
        : Objects.equals(withdrawn(), prompt.id());
  }

  /** Whether this answer to {@code initialize} agrees on version 2 of ACP. */
  boolean agreesOnV2() {
    return json.get("result") instanceof JsonObject result
        && new JsonPrimitive(2).equals(result.get("protocolVersion"));
  }

  /** This prompt, with a key of the relay's if the editor has given it none. */
  Envelope keyed() {
    if (json.get("params") instanceof JsonObject params
        && (!params.has(KEY) || params.get(KEY).isJsonNull())) {
      JsonObject copy = json.deepCopy();
      copy.getAsJsonObject("params").addProperty(KEY, UUID.randomUUID().toString());
      return new Envelope(copy);
    }
    return this;
  }

  String frame() {
    return Json.write(json);
  }

  String withId(JsonElement id) {
    JsonObject copy = json.deepCopy();
    copy.add("id", id);
    return Json.write(copy);
  }
}
