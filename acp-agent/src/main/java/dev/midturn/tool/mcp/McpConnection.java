package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.net.TrustedRoots;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import dev.midturn.port.Version;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.tool.OutputLimit;
import dev.midturn.tool.process.ProcessLauncher;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpTransportException;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One MCP session, on the official SDK's transports. Loading this class is what loads the SDK.
 *
 * <p>The SDK's client above them is not used: it follows cursors and renews sessions without end,
 * and refuses a whole result for one block of a kind that it does not know.
 */
final class McpConnection {
  static final int MAX_MESSAGE_BYTES = 8 << 20;
  private static final Duration REQUEST_LIMIT = Duration.ofMinutes(5);
  private static final Duration AT_ONCE = Duration.ofSeconds(5);
  private static final List<String> VERSIONS =
      List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");
  private static final TypeRef<Object> ANY = new TypeRef<>() {};
  private static final Map<String, String> CLIENT =
      Map.of("name", "midturn", "version", Version.current());
  private static final String DISCOVER = "server/discover";
  private static final Pattern HTTP_STATUS = Pattern.compile("Status code: ?(40[45])");
  private static final int MAX_ROUNDS = 10;

  /** A server of the older revisions may never answer {@code server/discover}. */
  private static final Duration DISCOVERY_LIMIT = Duration.ofSeconds(30);

  /** How a server is spoken to. */
  enum Mode {
    /** With {@code initialize}, and over HTTP with the stream on which it speaks unasked. */
    LISTENING,
    /** The same without that stream, which not every server has. */
    NOT_LISTENING,
    /** As of the revision 2026-07-28: no handshake, and the version in each request. */
    STATELESS
  }

  /** The server refused a request because it no longer knows the session, so nothing was done. */
  static final class Expired extends Exception {
    Expired() {
      super("it has forgotten the MCP session.");
    }
  }

  record Greeting(
      @Nullable String protocolVersion, Capabilities capabilities, @Nullable String instructions) {
    record Capabilities(@Nullable JsonElement tools) {}
  }

  private final McpJsonMapper mapper = McpJsonDefaults.getMapper();

  /** Never succeeds. It fails, with the reason, when the server has gone. */
  private final CompletableFuture<Void> alive = new CompletableFuture<>();

  private final AtomicBoolean toolsChanged = new AtomicBoolean();
  private final AtomicBoolean probing = new AtomicBoolean();
  private final Mode mode;
  private final Authorization authorization;
  private final CancellingTransport transport;
  private final McpClientSession session;
  private volatile String version = Collections.max(VERSIONS);
  private final long openedAt = System.nanoTime();
  private volatile boolean expired;
  private volatile boolean expiredAtOnce;
  private volatile boolean refused;
  private volatile boolean greeted;

  McpConnection(ServerSettings server, ProcessLauncher launcher, Mode mode) throws ToolException {
    this.mode = mode;
    this.authorization = server.authorization();
    transport = new CancellingTransport(transport(server, launcher));
    session =
        new McpClientSession(
            REQUEST_LIMIT,
            transport,
            Map.of(McpSchema.METHOD_PING, params -> Mono.just(Map.of())),
            Map.of(
                McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED,
                params -> Mono.fromRunnable(() -> toolsChanged.set(true))),
            connecting -> connecting);
  }

  Greeting greet(AbortSignal abort) throws ToolException, Expired {
    transport.setExceptionHandler(this::transportFailed);
    Greeting greeting =
        mode == Mode.STATELESS
            ? request(DISCOVER, Map.of(), Greeting.class, abort)
            : initialize(abort);
    greeted = true;
    return greeting;
  }

  private Greeting initialize(AbortSignal abort) throws ToolException, Expired {
    Map<String, Object> hello =
        Map.of("protocolVersion", version, "capabilities", Map.of(), "clientInfo", CLIENT);
    Greeting greeting = request(McpSchema.METHOD_INITIALIZE, hello, Greeting.class, abort);
    if (greeting.protocolVersion() == null || !VERSIONS.contains(greeting.protocolVersion())) {
      throw new ToolException("it speaks a version of MCP that midturn does not know.");
    }
    version = greeting.protocolVersion();
    var unused =
        await(
            () ->
                session
                    .sendNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, Map.of())
                    .thenReturn(true)
                    .timeout(REQUEST_LIMIT),
            abort);
    return greeting;
  }

  CallResult call(String tool, String arguments, AbortSignal abort) throws ToolException, Expired {
    abort.check();
    Map<String, Object> call =
        new HashMap<>(
            Map.of(
                "name",
                tool,
                "arguments",
                requireNonNull(
                    McpSchema.CallToolRequest.builder(tool)
                        .arguments(mapper, arguments)
                        .build()
                        .arguments())));
    try {
      for (int round = 0; round < MAX_ROUNDS; round++) {
        CallResult result = request(McpSchema.METHOD_TOOLS_CALL, call, CallResult.class, abort);
        if (!result.isInterim()) {
          return result;
        } else if (result.hasQuestions()) {
          break;
        }
        call.compute("requestState", (field, earlier) -> result.requestState());
      }
      throw new ToolException("it needs input that midturn cannot give.");
    } catch (AbortSignal.Aborted e) {
      transport.cancelLastCall();
      throw e;
    }
  }

  <T> T request(String method, Map<String, ?> params, Class<T> type, AbortSignal abort)
      throws ToolException, Expired {
    Map<String, Object> sent = new HashMap<>(params);
    if (mode == Mode.STATELESS) {
      sent.put(
          "_meta",
          Map.of(
              "io.modelcontextprotocol/protocolVersion",
              StatelessHttpTransport.VERSION,
              "io.modelcontextprotocol/clientCapabilities",
              Map.of(),
              "io.modelcontextprotocol/clientInfo",
              CLIENT));
    }
    Object result =
        await(
            () ->
                session
                    .sendRequest(method, sent, ANY)
                    .timeout(method.equals(DISCOVER) ? DISCOVERY_LIMIT : REQUEST_LIMIT),
            abort);
    try {
      return Json.read(mapper.writeValueAsString(result), type);
    } catch (IOException | JsonException e) {
      throw new ToolException("its answer cannot be read: " + e.getMessage() + ".");
    }
  }

  /** Whether the server has said, since this was last asked, that its tools have changed. */
  boolean takeToolsChanged() {
    return toolsChanged.getAndSet(false);
  }

  boolean isLost() {
    return expired || alive.isDone();
  }

  /**
   * A server with no route for GET answers it with 404, which the SDK takes for an expiry. So a
   * session that seems to expire at once is better opened without listening.
   */
  boolean refusesListeners() {
    return expiredAtOnce;
  }

  /** Whether the server answered {@code initialize} with an error, as a stateless one does. */
  boolean refusedHandshake() {
    return refused && !greeted;
  }

  /** It does not block. */
  void close() {
    alive.completeExceptionally(new IOException("the connection was closed."));
    transport.closeGracefully().onErrorComplete().subscribe();
    session.close();
  }

  /** The innermost cause, which is the one that says what happened. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof ConnectException)) {
      cause = cause.getCause();
    }
    if (cause instanceof ConnectException) {
      return "nothing answers at its address.";

    } else if (cause instanceof TimeoutException) {
      return "it did not answer in time.";
    } else if (cause instanceof McpError error && error.getJsonRpcError().data() != null) {
      return Excerpt.abbreviate(
          error.getMessage() + "\n" + error.getJsonRpcError().data(), OutputLimit.CHARS);
    }
    Matcher status = HTTP_STATUS.matcher(String.valueOf(cause.getMessage()));
    if (cause instanceof McpTransportException && status.find()) {
      return "it answered " + status.group(1) + "; check its address.";
    }
    return Excerpt.abbreviate(
        requireNonNullElse(cause.getMessage(), cause.toString()),
        cause instanceof McpError ? OutputLimit.CHARS : 1000);
  }

  /** A request that is refused for its token is sent once more, with a renewed one. */
  private <T> T await(Supplier<Mono<T>> request, AbortSignal abort) throws ToolException, Expired {
    authorization.update(abort);
    try {
      return awaitOnce(request.get(), abort);
    } catch (Authorization.Refused refusal) {
      authorization.recover(refusal, abort);
    }
    try {
      return awaitOnce(request.get(), abort);
    } catch (Authorization.Refused refusal) {
      throw authorization.explain(refusal);
    }
  }

  private <T> T awaitOnce(Mono<T> request, AbortSignal abort)
      throws ToolException, Expired, Authorization.Refused {
    CompletableFuture<T> answer = versioned(request).toFuture();
    try {
      // The SDK would wait out its timeout for a process that has died.
      var unused = abort.await(CompletableFuture.anyOf(answer, alive));
      return answer.join();
    } catch (CompletionException e) {
      Authorization.Refused refusal = Authorization.Refused.in(e.getCause());
      if (refusal != null) {
        throw refusal;
      }
      refused = e.getCause() instanceof McpError || e.getCause() instanceof McpTransportException;
      if (e.getCause() instanceof McpTransportSessionNotFoundException) {
        throw new Expired();
      } else if (e.getCause() instanceof TimeoutException) {
        transport.cancelLastCall();
      } else if (!(e.getCause() instanceof McpError)) {
        alive.completeExceptionally(e);
      }
      throw new ToolException(reason(e));
    } finally {
      answer.cancel(false);
    }
  }

  /** The HTTP transport reports here what breaks a stream, but does not fail the stream's call. */
  private void transportFailed(Throwable failure) {
    if (failure instanceof McpTransportSessionNotFoundException) {
      expiredAtOnce = System.nanoTime() - openedAt < AT_ONCE.toNanos();
      expired = true;
      // The delay lets a call that was itself refused fail as expired, so that it is sent again.
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
          .execute(() -> alive.completeExceptionally(new IOException("it ended the session.")));
    } else if (Authorization.Refused.in(failure) != null
        || (!greeted && String.valueOf(failure.getMessage()).startsWith("Bad Request"))) {
      return; // The request itself fails with this, which says more than a probe would.
    } else if (String.valueOf(failure.getMessage()).matches("(?s).{0,40}JSON-?RPC.*")) {
      alive.completeExceptionally(new IOException("it sent a message that cannot be read."));
    } else if (!isLost() && probing.compareAndSet(false, true)) {
      // A proxy may only have cut an idle stream, so a ping checks whether the server is gone.
      versioned(session.sendRequest(McpSchema.METHOD_PING, Map.of(), ANY))
          .onErrorComplete(McpError.class)
          .doFinally(signal -> probing.set(false))
          .subscribe(
              pong -> {}, lost -> alive.completeExceptionally(new IOException(reason(lost))));
    }
  }

  private <T> Mono<T> versioned(Mono<T> request) {
    return request.contextWrite(
        context -> context.put(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, version));
  }

  private McpClientTransport transport(ServerSettings settings, ProcessLauncher launcher)
      throws ToolException {
    McpServer server = settings.filled();
    if (server instanceof McpServer.Stdio stdio) {
      try {
        return new StdioTransport(launcher.server(stdio), mapper, alive::completeExceptionally);
      } catch (IOException e) {
        throw new ToolException(reason(e));
      }
    }
    if (!(server instanceof McpServer.Http http)) {
      throw new ToolException(
          "it is set up with the old SSE transport. Use its streamable HTTP address, which usually ends in /mcp.");
    }
    if (mode == Mode.STATELESS) {
      return new StatelessHttpTransport(http, settings.proxyFor(http), authorization, mapper);
    }
    Optional<SdkProxy> proxy = SdkProxy.of(settings.proxyFor(http));
    return HttpClientStreamableHttpTransport.builder(http.url())
        .endpoint(http.url())
        .jsonMapper(mapper)
        .maxResponseSize(MAX_MESSAGE_BYTES)
        .customizeClient(
            builder ->
                builder
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(TrustedRoots.ofThisProcess().context()))
        .customizeClient(builder -> proxy.ifPresent(it -> it.route(builder)))
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) -> {
              if (mode == Mode.NOT_LISTENING && method.equals("GET")) {
                throw new UnsupportedOperationException("The server has no stream to listen to");
              }
              proxy.ifPresent(it -> it.logIn(request));
              authorization.headers().forEach(request::setHeader);
              http.headers().forEach(header -> request.setHeader(header.name(), header.value()));
            })
        .build();
  }
}
