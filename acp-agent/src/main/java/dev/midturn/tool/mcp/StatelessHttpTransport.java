package dev.midturn.tool.mcp;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Value;
import dev.midturn.model.http.EventReader;
import dev.midturn.model.http.Failure;
import dev.midturn.net.HttpClients;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * HTTP as MCP's 2026-07-28 revision has it, which the SDK does not speak yet: each request is one
 * POST, there is no session, and a request is cancelled by hanging up.
 */
final class StatelessHttpTransport implements McpClientTransport {
  static final String VERSION = "2026-07-28";

  private static final MediaType JSON = MediaType.get("application/json");

  private final McpServer.Http server;
  private final Authorization authorization;
  private final McpJsonMapper mapper;
  private final OkHttpClient client;
  private final MirroredHeaders mirrored = new MirroredHeaders();
  private final Map<Object, Call> open = new ConcurrentHashMap<>();
  private volatile Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>>
      handler = Function.identity();

  StatelessHttpTransport(
      McpServer.Http server,
      @Nullable Value proxy,
      Authorization authorization,
      McpJsonMapper mapper)
      throws ToolException {
    this.authorization = authorization;
    this.server = server;
    this.mapper = mapper;
    try {
      this.client =
          HttpClients.to(URI.create(server.url()), proxy)
              .readTimeout(Duration.ZERO) // The session limits each request as a whole.
              .followRedirects(false)
              .retryOnConnectionFailure(false) // A call that may have run is never repeated.
              // Without retries, a connection that the server has meanwhile closed would fail a
              // call.
              .connectionPool(new ConnectionPool(1, 2, TimeUnit.SECONDS))
              .build();
    } catch (IOException e) {
      throw new ToolException(McpConnection.reason(e));
    }
  }

  @Override
  public Mono<Void> connect(
      Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>> handler) {
    this.handler = handler;
    return Mono.empty();
  }

  /** Completes once the answer has been handed on. */
  @Override
  public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
    if (message instanceof McpSchema.JSONRPCRequest request) {
      return Mono.fromCallable(() -> client.newCall(post(request)))
          .doOnNext(call -> open.put(request.id(), call))
          .flatMap(
              call ->
                  Mono.create(
                      sent -> Daemons.start("mcp-http", () -> exchange(call, request.id(), sent))));
    }
    // The only other message that a client sends is a cancel.
    if (message instanceof McpSchema.JSONRPCNotification cancel
        && cancel.params() instanceof Map<?, ?> params) {
      Optional.ofNullable(params.get("requestId")).map(open::get).ifPresent(Call::cancel);
    }
    return Mono.empty();
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(() -> open.values().forEach(Call::cancel));
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  private void exchange(Call call, Object id, MonoSink<Void> sent) {
    try {
      JsonObject answer = answerTo(call);
      mirrored.learnFrom(answer.get("result"));
      // An error that the server found before it read the id comes without one.
      answer.add("id", Json.parse(mapper.writeValueAsString(id)));
      handler
          .apply(Mono.just(McpSchema.deserializeJsonRpcMessage(mapper, answer.toString())))
          .subscribe();
      sent.success();
    } catch (IOException | Failure | RuntimeException e) {
      sent.error(e);
    } finally {
      open.remove(id);
    }
  }

  private Request post(McpSchema.JSONRPCRequest request) throws IOException {
    String body = mapper.writeValueAsString(request);
    Request.Builder post =
        new Request.Builder()
            .url(server.url())
            .post(RequestBody.create(body, JSON))
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", VERSION);
    mirrored
        .of(request.method(), Json.parse(body).getAsJsonObject().get("params"))
        .forEach(post::header);
    authorization.headers().forEach(post::header);
    server.headers().forEach(header -> post.header(header.name(), header.value()));
    return post.build();
  }

  private static JsonObject answerTo(Call call) throws IOException, Failure {

    try (Response response = call.execute()) {
      if (response.code() == 401 || response.code() == 403) {
        throw new Authorization.Refused(
            response.code(), String.join(", ", response.headers("WWW-Authenticate")));
      }
      List<JsonObject> answers = new ArrayList<>();
      if (String.valueOf(response.header("Content-Type")).startsWith("text/event-stream")) {
        // Notifications may come before the answer.
        new EventReader(response.body().byteStream(), McpConnection.MAX_MESSAGE_BYTES)
            .readInto(event -> !keepIfAnswer(event, answers), new AbortSignal());
      } else {
        keepIfAnswer(parsed(response.peekBody(McpConnection.MAX_MESSAGE_BYTES).string()), answers);
      }
      if (answers.isEmpty()) {
        throw new IOException(
            response.isSuccessful()
                ? "its answer is missing, malformed or over 8 MiB."
                : "it answered " + response.code() + ".");
      }
      return answers.get(0);
    }
  }

  private static JsonElement parsed(String body) {
    try {
      return Json.parse(body);
    } catch (JsonException e) {
      return new JsonObject();
    }
  }

  @CanIgnoreReturnValue
  private static boolean keepIfAnswer(JsonElement json, List<JsonObject> answers) {
    return json instanceof JsonObject message
        && (message.get("result") instanceof JsonObject
            || message.get("error") instanceof JsonObject)
        && answers.add(message);
  }
}
