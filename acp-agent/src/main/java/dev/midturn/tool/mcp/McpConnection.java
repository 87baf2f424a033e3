package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.process.ProcessLauncher;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Mono;

/** A live MCP session, through the official SDK. Loading this class is what loads the SDK. */
final class McpConnection {
  static final int MAX_MESSAGE_BYTES = 8 << 20;
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration CALL_LIMIT = Duration.ofMinutes(5);

  private final String name;
  private final McpJsonMapper mapper = McpJsonDefaults.getMapper();

  /** Fails, with the reason, when the server has gone. */
  private final CompletableFuture<Void> alive = new CompletableFuture<>();

  private final CancellingTransport transport;
  private final McpAsyncClient client;
  private volatile List<McpSchema.Tool> offered = List.of();

  private McpConnection(McpServer server, ProcessLauncher launcher) throws ToolException {
    name = server.name();
    transport = new CancellingTransport(transport(server, launcher));
    client =
        McpClient.async(transport)
            .clientInfo(McpSchema.Implementation.builder("midturn", version()).build())
            .initializationTimeout(START_LIMIT)
            .requestTimeout(CALL_LIMIT)
            .toolsChangeConsumer(tools -> Mono.fromRunnable(() -> offered = tools))
            .build();
  }

  /** Connects, and stays connected until {@code closed} is raised. */
  static McpConnection open(McpServer server, ProcessLauncher launcher, AbortSignal closed)
      throws ToolException {
    McpConnection connection = new McpConnection(server, launcher);
    var unused = closed.onRaise(connection::close);
    try {
      McpAsyncClient client = connection.client;
      if (connection.await(client.initialize(), closed).capabilities().tools() != null) {
        connection.offered = connection.await(client.listTools(), closed).tools();
      }
      return connection;
    } catch (ToolException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  List<Tool> tools(Set<String> taken) {
    List<Tool> tools = new ArrayList<>();
    for (McpSchema.Tool tool : offered) {
      tools.add(new McpTool(this, name, tool, taken));
    }
    return tools;
  }

  McpSchema.CallToolResult call(String tool, String arguments, AbortSignal abort)
      throws ToolException {
    abort.check();
    McpSchema.CallToolRequest request =
        McpSchema.CallToolRequest.builder(tool).arguments(mapper, arguments).build();
    try {
      return await(client.callTool(request), abort);
    } catch (ToolException e) {
      throw new ToolException("MCP server \"" + name + "\" failed: " + e.getMessage());
    } catch (AbortSignal.Aborted e) {
      transport.cancelLastCall();
      throw e;
    }
  }

  boolean isLost() {
    return alive.isDone();
  }

  /** It does not block. */
  void close() {
    alive.completeExceptionally(new IOException("the connection was closed"));
    // The client would not close a transport that never finished initializing.
    transport.close();
    client.close();
  }

  /** The innermost cause, which is the one that says what happened. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof ConnectException)) {
      cause = cause.getCause();
    }
    if (cause instanceof ConnectException) {
      return "nothing answers at its address.";
    }
    if (cause instanceof McpHttpClientTransportAuthorizationException refusal) {
      return "it answered " + refusal.getResponseInfo().statusCode() + "; check its headers.";
    }
    return cause instanceof TimeoutException
        ? "it did not answer in time."
        : Excerpt.abbreviate(requireNonNullElse(cause.getMessage(), cause.toString()), 1000);
  }

  private <T> T await(Mono<T> request, AbortSignal abort) throws ToolException {
    CompletableFuture<T> answer = request.toFuture();
    try {
      // The SDK would wait out its timeout for a process that has died.
      var unused = abort.await(CompletableFuture.anyOf(answer, alive));
      return answer.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        transport.cancelLastCall();
      } else if (!(e.getCause() instanceof McpError)) {
        alive.completeExceptionally(e);
      }
      throw new ToolException(reason(e));
    } finally {
      answer.cancel(false);
    }
  }

  private McpClientTransport transport(McpServer server, ProcessLauncher launcher)
      throws ToolException {
    if (server instanceof McpServer.Stdio stdio) {
      try {
        return new StdioTransport(launcher.server(stdio), mapper, alive::completeExceptionally);
      } catch (IOException e) {
        throw new ToolException(reason(e));
      }
    }
    if (!(server instanceof McpServer.Http http)) {
      throw new ToolException("it uses SSE, and midturn speaks stdio and streamable HTTP.");
    }
    return HttpClientStreamableHttpTransport.builder(http.url())
        .endpoint(http.url())
        .jsonMapper(mapper)
        .maxResponseSize(MAX_MESSAGE_BYTES)
        .customizeClient(builder -> builder.version(HttpClient.Version.HTTP_1_1))
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) ->
                http.headers().forEach(header -> request.setHeader(header.name(), header.value())))
        .build();
  }

  private static String version() {
    return requireNonNullElse(McpConnection.class.getPackage().getImplementationVersion(), "0");
  }
}
