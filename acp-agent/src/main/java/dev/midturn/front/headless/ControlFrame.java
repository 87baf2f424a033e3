package dev.midturn.front.headless;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import org.jspecify.annotations.Nullable;

/** One line of NDJSON input. Every line is one of these: what cannot be used is {@link Invalid}. */
public sealed interface ControlFrame {
  int MAX_LINE_CODE_UNITS = 65_536;

  /** A string or a number, which the response repeats. */
  @Nullable JsonPrimitive id();

  record Steer(JsonPrimitive id, TansrInput.Steer request) implements ControlFrame {}

  record Status(JsonPrimitive id, TansrInput.Lookup request) implements ControlFrame {}

  record Capabilities(JsonPrimitive id) implements ControlFrame {}

  record Cancel(JsonPrimitive id) implements ControlFrame {}

  record Invalid(@Nullable JsonPrimitive id, String cause) implements ControlFrame {
    static Invalid tooLong() {
      return new Invalid(null, "the line is over " + MAX_LINE_CODE_UNITS + " UTF-16 code units");
    }
  }

  /** Reads a line without its line end, as addressed to {@code session}. It never throws. */
  static ControlFrame parse(String line, SessionId session) {
    if (line.length() > MAX_LINE_CODE_UNITS) {
      return Invalid.tooLong();
    }
    try {
      if (Json.parse(line) instanceof JsonObject frame
          && frame.get("id") instanceof JsonPrimitive id
          && (id.isNumber() || Json.isText(id))) {
        return bind(id, frame, session);
      }
      return new Invalid(null, "a frame must be an object with an id");
    } catch (JsonException e) {
      return new Invalid(null, "the line is " + e.getMessage());
    }
  }

  private static ControlFrame bind(JsonPrimitive id, JsonObject frame, SessionId session) {
    // The parameters are those of ACP, less the session.
    JsonElement params = frame.get("params");
    if (params instanceof JsonObject fields) {
      fields.addProperty("sessionId", session.value());
    }
    try {
      if (Json.bind(frame.get("v"), Integer.class, "v") != 1) {
        return new Invalid(id, "v must be 1");
      }
      return switch (Json.bind(frame.get("method"), String.class, "method")) {
        case "steer" -> new Steer(id, Json.bind(params, TansrInput.Steer.class, "params"));
        case "input_status" -> new Status(id, Json.bind(params, TansrInput.Lookup.class, "params"));
        case "input_capabilities" -> new Capabilities(id);
        case "cancel" -> new Cancel(id);
        default ->
            new Invalid(
                id, "method must be one of: steer, input_status, input_capabilities, cancel");
      };
    } catch (JsonException e) {
      return new Invalid(id, String.valueOf(e.getMessage()));
    }
  }
}
