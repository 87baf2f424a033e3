package dev.midturn.tool.mcp;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Carries JSON-RPC messages to one MCP server and back. No method blocks. */
interface McpTransport {
  int MAX_MESSAGE_BYTES = 8 << 20;

  /** Hands {@code receiver} all that the server says from now on. */
  void start(Consumer<JsonElement> receiver);

  /** The result fails if the server will not answer {@code message}, and says why. */
  CompletableFuture<?> send(JsonObject message);

  /** Whether only a new connection can help. */
  boolean isLost();

  void close();
}
