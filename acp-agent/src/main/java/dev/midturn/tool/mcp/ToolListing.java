package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tools that a server offers. {@code trouble} says why it may have more. */
record ToolListing(List<Offer> tools, @Nullable String trouble) {
  static final ToolListing NONE = new ToolListing(List.of(), null);

  private static final int MAX_PAGES = 100;
  private static final int MAX_TOOLS = 1000;

  record Offer(String name, @Nullable String description, @Nullable JsonElement inputSchema) {
    /** As the server gave it, if it is an object. */
    String schema() {
      return inputSchema != null && inputSchema.isJsonObject()
          ? inputSchema.toString()
          : "{\"type\":\"object\",\"properties\":{}}";
    }
  }

  /** Each tool is bound alone, so that a broken one takes no other with it. */
  record Page(List<JsonElement> tools, @Nullable String nextCursor) {}

  static ToolListing fetch(McpConnection connection, AbortSignal abort)
      throws ToolException, McpConnection.Expired {
    Map<String, Offer> tools = new LinkedHashMap<>();
    Set<String> cursors = new HashSet<>();
    Map<String, String> params = Map.of();
    String trouble = null;
    while (true) {
      Page page = connection.request("tools/list", params, Page.class, abort);
      for (JsonElement listed : page.tools()) {
        try {
          Offer offer = Json.bind(listed, Offer.class, "tool");
          tools.putIfAbsent(offer.name(), offer);
        } catch (JsonException e) {
          trouble = "lists a tool that is left out, because " + e.getMessage() + ".";
        }
      }
      String cursor = requireNonNullElse(page.nextCursor(), "");
      if (cursor.isEmpty() && tools.size() <= MAX_TOOLS) {
        return new ToolListing(List.copyOf(tools.values()), trouble);
      } else if (tools.size() > MAX_TOOLS || !cursors.add(cursor) || cursors.size() == MAX_PAGES) {
        List<Offer> first = tools.values().stream().limit(MAX_TOOLS).toList();
        return new ToolListing(
            first, "does not stop listing tools. The first " + first.size() + " are used.");
      }
      params = Map.of("cursor", cursor);
    }
  }
}
