package dev.midturn.front.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Reads requests within their bounds, and writes replies. */
public final class Bodies {
  static final String JSON = "application/json";
  public static final int MIB = 1024 * 1024;

  private Bodies() {}

  public static <T> T read(Context ctx, Class<T> type) {
    return read(text(ctx, MIB), type);
  }

  public static String text(Context ctx, int maxBytes) {
    HttpFailure tooLarge =
        new HttpFailure(
            413, "payload_too_large", "The body is over the limit of " + maxBytes / MIB + " MiB");
    if (ctx.req().getContentLengthLong() > maxBytes) {
      throw tooLarge;
    }
    try {
      byte[] bytes = ctx.req().getInputStream().readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw tooLarge;
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new HttpFailure(400, "invalid_json", "The body is not valid UTF-8");
    } catch (IOException e) {
      throw new HttpFailure(400, Zcoder.INCOMPLETE, "The body did not arrive whole");
    }
  }

  public static <T> T read(String body, Class<T> type) {
    try {
      return bind(Json.parse(body), type);
    } catch (JsonException e) {
      throw new HttpFailure(400, "invalid_json", "The body is not valid JSON");
    }
  }

  public static <T> T bind(JsonElement json, Class<T> type) {
    try {
      return Json.bind(json, type, "");
    } catch (JsonException e) {
      throw HttpFailure.invalid(String.valueOf(e.getMessage()));
    }
  }

  /** A query parameter that counts something. */
  public static long count(Context ctx, String name, long fallback) {
    String value = ctx.queryParam(name);
    if (value != null && !value.matches("[0-9]{1,18}")) {
      throw HttpFailure.invalid(name + " must be a whole number, 0 or more");
    }
    return value == null ? fallback : Long.parseLong(value);
  }

  public static void reply(Context ctx, int status, Object body) {
    byte[] bytes = Json.write(body).getBytes(UTF_8);
    ctx.status(status).contentType(JSON);
    ctx.res().setContentLength(bytes.length); // zcoder's client decodes chunks only on success.
    try {
      ctx.res().getOutputStream().write(bytes); // Javalin would allocate 32 KiB to copy it.
    } catch (IOException e) {
      // The client has left. What it asked for has happened all the same.
    }
  }
}
