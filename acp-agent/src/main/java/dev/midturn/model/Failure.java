package dev.midturn.model;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt went wrong. {@link Diagnosis} turns it into words. */
final class Failure extends Exception {
  enum Kind {
    /** The server answered with an error, as a status or as an event. */
    REFUSED,
    UNREACHABLE,
    /** The connection or the stream ended before the response did. */
    CUT_OFF,
    SILENT,
    /** Trying again would give the same: a bad address or certificate, or an unusable response. */
    UNUSABLE
  }

  private final Kind kind;
  private final int status;
  private final @Nullable Duration retryAfter;

  Failure(Kind kind, String detail) {
    this(kind, detail, 0, null);
  }

  private Failure(Kind kind, String detail, int status, @Nullable Duration retryAfter) {
    super(detail, null, false, false);
    this.kind = kind;
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** An HTTP error, with whatever {@code body} came with it. */
  static Failure refused(int status, String body, @Nullable Duration retryAfter) {
    String detail;
    try {
      detail = describe(Json.parse(body));
    } catch (JsonException e) {
      detail = body;
    }
    return new Failure(Kind.REFUSED, detail, status, retryAfter);
  }

  /** An error inside a stream that began well. */
  static Failure event(JsonElement error) {
    int status = 0;
    if (error instanceof JsonObject object
        && object.get("code") instanceof JsonPrimitive code
        && code.getAsString().matches("[45]\\d\\d")) {
      status = code.getAsInt();
    }
    return new Failure(Kind.REFUSED, describe(error), status, null);
  }

  Kind kind() {
    return kind;
  }

  /** The HTTP status, or 0. */
  int status() {
    return status;
  }

  @Nullable Duration retryAfter() {
    return retryAfter;
  }

  /** The server's or the network's own words, which may repeat the key. */
  String detail() {
    return requireNonNull(getMessage());
  }

  /** No two servers agree on the shape of an error, so this looks wherever one has been seen. */
  private static String describe(JsonElement error) {
    if (error instanceof JsonPrimitive text) {
      return text.getAsString();
    }
    if (error instanceof JsonObject object) {
      if (object.get("message") instanceof JsonPrimitive message) {
        String words = message.getAsString();
        for (String label : List.of("code", "type")) {
          if (object.get(label) instanceof JsonPrimitive name && name.isString()) {
            words += " (" + name.getAsString() + ")";
            break;
          }
        }
        // OpenRouter keeps the upstream provider's error here.
        return object.get("metadata") instanceof JsonObject metadata
                && metadata.get("raw") instanceof JsonPrimitive raw
            ? words + " " + raw.getAsString()
            : words;
      }
      if (object.has("error")) {
        return describe(object.get("error"));
      }
    }
    return error.toString();
  }
}
