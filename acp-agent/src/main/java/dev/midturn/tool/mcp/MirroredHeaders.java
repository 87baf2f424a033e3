package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a request that MCP's 2026-07-28 revision repeats in headers, for gateways to route
 * by: the method, the tool's name, and each argument whose schema has {@code x-mcp-header}.
 */
final class MirroredHeaders {
  private final Map<String, JsonElement> schemas = new ConcurrentHashMap<>();

  /** Notes the schemas in {@code result}, if it is a list of tools. */
  void learnFrom(JsonObject result) {
    if (result.get("tools") instanceof JsonArray tools) {
      for (JsonElement listed : tools) {
        if (listed instanceof JsonObject tool
            && tool.get("name") instanceof JsonPrimitive name
            && tool.get("inputSchema") instanceof JsonObject schema) {
          schemas.put(name.getAsString(), schema);
        }
      }
    }
  }

  Map<String, String> of(String method, @Nullable JsonElement params) {
    Map<String, String> headers = new LinkedHashMap<>(Map.of("Mcp-Method", method));
    if (params instanceof JsonObject call && call.get("name") instanceof JsonPrimitive name) {
      headers.put("Mcp-Name", encoded(name.getAsString()));
      collect(schemas.get(name.getAsString()), call.get("arguments"), headers);
    }
    return headers;
  }

  private static void collect(
      @Nullable JsonElement schema, @Nullable JsonElement value, Map<String, String> headers) {
    if (!(schema instanceof JsonObject fields)) {
      return;
    }
    if (value instanceof JsonPrimitive argument
        && fields.get("x-mcp-header") instanceof JsonPrimitive name
        && name.getAsString().matches("[\\w!#$%&'*+.^`|~-]+")) {
      headers.put("Mcp-Param-" + name.getAsString(), encoded(argument.getAsString()));
    } else if (value instanceof JsonObject object
        && fields.get("properties") instanceof JsonObject properties) {
      object.asMap().forEach((key, inner) -> collect(properties.get(key), inner, headers));
    }
  }

  private static String encoded(String value) {
    boolean plain = value.matches("[!-~]([ -~]*[!-~])?") && !value.matches("=\\?base64\\?.*\\?=");
    return plain
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }
}
