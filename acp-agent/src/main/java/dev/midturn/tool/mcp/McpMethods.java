package dev.midturn.tool.mcp;

import com.google.gson.JsonElement;
import dev.midturn.protocol.rpc.Empty;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** The methods of an MCP server that midturn calls. */
interface McpMethods {
  String INITIALIZED = "notifications/initialized";
  String CANCELLED = "notifications/cancelled";

  record Greeting(
      @Nullable String protocolVersion, Capabilities capabilities, @Nullable String instructions) {}

  record Capabilities(@Nullable JsonElement tools) {}

  @JsonRequest("initialize")
  CompletableFuture<Greeting> initialize(Map<String, ?> params);

  @JsonNotification(INITIALIZED)
  void initialized(Empty params);

  /** The stateless revision has this in place of a handshake. */
  @JsonRequest("server/discover")
  CompletableFuture<Greeting> discover(Map<String, ?> params);

  @JsonRequest("tools/list")
  CompletableFuture<ToolListing.Page> listTools(Map<String, ?> params);

  @JsonRequest("tools/call")
  CompletableFuture<CallResult> callTool(Map<String, ?> params);
}
