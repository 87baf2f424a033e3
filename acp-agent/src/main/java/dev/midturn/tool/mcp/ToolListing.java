package dev.midturn.tool.mcp;

import com.google.gson.JsonElement;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tools that a server offers.
 *
 * @param trouble why it may have more
 * @param freshUntil null if the server announces changes instead
 */
record ToolListing(List<Offer> tools, @Nullable String trouble, @Nullable Instant freshUntil) {
  static final ToolListing NONE = new ToolListing(List.of(), null, null);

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
  record Page(List<JsonElement> tools, @Nullable String nextCursor, @Nullable Long ttlMs) {}

  boolean isStale() {
    return freshUntil != null && !Instant.now().isBefore(freshUntil);
  }

  static ToolListing fetch(McpConnection connection, AbortSignal abort)
      throws ToolException, McpConnection.Expired {
    Map<String, Offer> tools = new LinkedHashMap<>();
    Set<String> cursors = new HashSet<>();
    Map<String, String> params = Map.of();
    String trouble = null;
    Instant freshUntil = null;
    while (true) {
      Page page;
      try {
        page = connection.listTools(params, abort);
      } catch (ToolException e) {
        if (!"".equals(params.get("cursor")) || connection.isLost()) {
          throw e;
        }
        page = new Page(List.of(), null, null); // By its empty cursor it meant the end.
      }
      if (page.ttlMs() != null) {
        freshUntil = Instant.now().plusMillis(page.ttlMs());
      }
      for (JsonElement listed : page.tools()) {
        try {
          Offer offer = Json.bind(listed, Offer.class, "tool");
          tools.putIfAbsent(offer.name(), offer);
        } catch (JsonException e) {
          trouble = "lists a tool that is left out, because " + e.getMessage() + ".";
        }
      }
      // An empty cursor is a cursor, but some servers end with one, and then start over.
      String cursor = page.nextCursor();
      boolean ended = cursor == null || (cursors.contains("") && cursors.contains(cursor));
      if (cursor == null
          || ended
          || tools.size() > MAX_TOOLS
          || !cursors.add(cursor)
          || cursors.size() == MAX_PAGES) {
        List<Offer> first = tools.values().stream().limit(MAX_TOOLS).toList();
        return new ToolListing(
            first,
            ended && tools.size() <= MAX_TOOLS
                ? trouble
                : "does not stop listing tools. The first " + first.size() + " are used.",
            freshUntil);
      }
      params = Map.of("cursor", cursor);
    }
  }
}
