package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import dev.midturn.port.Version;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.Frames;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.tool.OutputLimit;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC conversation with an MCP server. */
final class McpConnection {
  static final String STATELESS_VERSION = "2026-07-28";

  private static final List<String> VERSIONS =
      List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");
  private static final Map<String, String> CLIENT =
      Map.of("name", "midturn", "version", Version.current());
  private static final Map<String, Object> STATELESS_META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion",
          STATELESS_VERSION,
          "io.modelcontextprotocol/clientCapabilities",
          Map.of(),
          "io.modelcontextprotocol/clientInfo",
          CLIENT);
  private static final Duration REQUEST_LIMIT = Duration.ofMinutes(5);

  /** A server of the older revisions may never answer {@code server/discover}. */
  private static final Duration DISCOVERY_LIMIT = Duration.ofSeconds(30);

  private static final int MAX_ROUNDS = 10;
  private static final String EXPIRED = "session_expired";

  /** The server refused a request because it no longer knows the session, so nothing was done. */
  static final class Expired extends IOException {
    Expired() {
      super("it has forgotten the MCP session.");
    }
  }

  private final boolean stateless;
  private final McpTransport transport;
  private final Connection connection = new Connection(this::send, McpMethods.CANCELLED);
  private final McpMethods server = connection.peer(McpMethods.class);
  private final AtomicBoolean toolsChanged = new AtomicBoolean();
  private volatile boolean refused;
  private volatile boolean greeted;

  /**
   * {@code stateless} is for the revision that has no handshake, and its version in each request.
   */
  McpConnection(ServerSettings settings, ProcessLauncher launcher, boolean stateless)
      throws IOException, ToolException {
    this.stateless = stateless;
    McpServer filled = settings.filled();
    if (filled instanceof McpServer.Stdio stdio) {
      transport = new StdioTransport(launcher.server(stdio));
    } else if (filled instanceof McpServer.Http http) {
      transport = new HttpTransport(http, settings, stateless);
    } else {
      throw new ToolException(
          "it is set up with the old SSE transport. Use its streamable HTTP address, which usually ends in /mcp.");
    }
  }

  McpMethods.Greeting greet(AbortSignal abort) throws ToolException, Expired {
    connection.serve(this);
    transport.start(this::receive);
    if (stateless) {
      return await(server.discover(params(Map.of())), DISCOVERY_LIMIT, abort);
    }
    var hello =
        Map.of(
            "protocolVersion",
            Collections.max(VERSIONS),
            "capabilities",
            Map.of(),
            "clientInfo",
            CLIENT);
    McpMethods.Greeting greeting = await(server.initialize(hello), REQUEST_LIMIT, abort);
    if (!VERSIONS.contains(String.valueOf(greeting.protocolVersion()))) {
      throw new ToolException("it speaks a version of MCP that midturn does not know.");
    }
    server.initialized(new Empty());
    greeted = true;
    return greeting;
  }

  ToolListing.Page listTools(Map<String, String> params, AbortSignal abort)
      throws ToolException, Expired {
    return await(server.listTools(params(params)), REQUEST_LIMIT, abort);
  }

  CallResult call(String tool, String arguments, AbortSignal abort) throws ToolException, Expired {
    Map<String, Object> call = params(Map.of("name", tool, "arguments", Json.parse(arguments)));
    for (int round = 0; round < MAX_ROUNDS; round++) {
      abort.check();
      CallResult result = await(server.callTool(call), REQUEST_LIMIT, abort);
      if (!result.isInterim()) {
        return result;
      } else if (result.hasQuestions()) {
        break;
      }
      call.compute("requestState", (field, earlier) -> result.requestState());
    }
    throw new ToolException("it needs input that midturn cannot give.");
  }

  @JsonRequest("ping")
  public CompletableFuture<Empty> ping(Empty params) {
    return completedFuture(params);
  }

  @JsonNotification("notifications/tools/list_changed")
  public void toolsChanged(Empty params) {
    toolsChanged.set(true);
  }

  /** Whether the server has said, since this was last asked, that its tools have changed. */
  boolean takeToolsChanged() {
    return toolsChanged.getAndSet(false);
  }

  boolean isLost() {
    return transport.isLost();
  }

  /** Whether the server answered {@code initialize} with an error, as a stateless one does. */
  boolean refusedHandshake() {
    return refused && !greeted && !stateless;
  }

  /** It does not block. */
  void close() {
    connection.close();
    transport.close();
  }

  static boolean isAnswer(JsonObject message) {
    return message.get("result") instanceof JsonObject
        || message.get("error") instanceof JsonObject;
  }

  /** The innermost cause, which is the one that says what happened. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof ConnectException)) {
      cause = cause.getCause();
    }
    if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
      return "nothing answers at its address.";
    } else if (cause instanceof TimeoutException) {
      return "it did not answer in time.";
    }
    Object data = cause instanceof RpcException error ? error.getResponseError().getData() : null;
    return Excerpt.abbreviate(
        requireNonNullElse(cause.getMessage(), cause.toString())
            + (data == null ? "" : "\n" + data),
        OutputLimit.CHARS);
  }

  private Map<String, Object> params(Map<String, ?> own) {
    Map<String, Object> params = new HashMap<>(own);
    if (stateless) {
      params.put("_meta", STATELESS_META);
    }
    return params;
  }

  /** A request that is given up is cancelled at the server. */
  private <T> T await(CompletableFuture<T> answer, Duration limit, AbortSignal abort)
      throws ToolException, Expired {
    try {
      return abort.await(answer.copy().orTimeout(limit.toSeconds(), TimeUnit.SECONDS));
    } catch (CompletionException e) {
      if (e.getCause() instanceof RpcException error) {
        refused = !isLost();
        if (isLost() && EXPIRED.equals(error.reason())) {
          throw new Expired();
        }
      }
      throw new ToolException(reason(e));
    } finally {
      answer.cancel(false);
    }
  }

  private void send(String frame) {
    JsonObject message = Json.parse(frame).getAsJsonObject();
    JsonElement id = message.get("id");
    CompletableFuture<?> sent = transport.send(message);
    if (id != null && message.has("method")) {
      var unused =
          sent.whenComplete(
              (none, failure) -> {
                if (failure != null) {
                  fail(id, reason(failure), failure instanceof Expired ? EXPIRED : null);
                }
              });
    }
  }

  private synchronized void receive(JsonElement json) {
    if (json instanceof JsonObject message) {
      if (message.has("method") || isAnswer(message)) {
        message.addProperty("jsonrpc", "2.0");
        connection.receive(message.toString());
      } else if (message.get("id") instanceof JsonPrimitive id) {
        // Its call would otherwise wait for it.
        fail(id, "its answer is malformed: " + Excerpt.abbreviate(message.toString(), 500), null);
      }
    }
  }

  /** Answers a request in the server's place. */
  private synchronized void fail(JsonElement id, String why, @Nullable String reason) {
    connection.receive(
        Frames.failure(id, new RpcException(RpcException.INTERNAL_ERROR, why, reason)));
  }
}
