package dev.midturn.port;

import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;

/** Binds a call's arguments. */
public final class Arguments {
  private Arguments() {}

  public static <T> T read(String json, Class<T> type) throws ToolException {
    try {
      return Json.read(json, type);
    } catch (JsonException e) {
      throw new ToolException("Invalid arguments: " + e.getMessage() + ".");
    }
  }
}
