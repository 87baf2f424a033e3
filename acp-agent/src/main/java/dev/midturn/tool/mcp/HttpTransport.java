package dev.midturn.tool.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.concurrent.Daemons;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.http.EventReader;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.net.HttpClients;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okhttp3.ConnectionPool;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * MCP's streamable HTTP: each message is one POST, whose response holds the answer.
 *
 * <p>Up to the revision 2025-11-25 the handshake may open a session, and a GET gives the stream on
 * which the server speaks unasked. The stateless revision has neither, and cancels a request only
 * by hanging up.
 */
final class HttpTransport implements McpTransport {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final String SESSION = "Mcp-Session-Id";
  private static final String VERSION = "MCP-Protocol-Version";
  private static final Duration RECONNECT_PAUSE = Duration.ofSeconds(1);

  private final McpServer.Http server;
  private final Authorization authorization;
  private final boolean stateless;
  private final OkHttpClient client;
  private final MirroredHeaders mirrored = new MirroredHeaders();
  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();

  /** The headers that name the session and the version, once those are agreed. */
  private final Map<String, String> agreed = new ConcurrentHashMap<>();

  /** Later messages wait for this, since some servers refuse one that overtakes the handshake. */
  private volatile CompletableFuture<?> handshake = completedFuture(null);

  private volatile Consumer<JsonElement> receiver = message -> {};
  private volatile boolean lost;

  HttpTransport(McpServer.Http server, ServerSettings settings, boolean stateless)
      throws IOException, ToolException {
    this.server = server;
    this.authorization = settings.authorization();
    this.stateless = stateless;
    this.client =
        HttpClients.to(URI.create(server.url()), settings.proxyFor(server))
            .readTimeout(Duration.ZERO) // The connection limits each request as a whole.
            .followRedirects(false)
            .retryOnConnectionFailure(false) // A call that may have run is never repeated.
            // Without retries, a connection that the server has closed would fail a call.
            .connectionPool(new ConnectionPool(1, 2, TimeUnit.SECONDS))
            .build();
    if (stateless) {
      agreed.put(VERSION, McpConnection.STATELESS_VERSION);
    }
  }

  @Override
  public void start(Consumer<JsonElement> receiver) {
    this.receiver = receiver;
  }

  @Override
  public CompletableFuture<?> send(JsonObject message) {
    String method = StreamedText.of(message.get("method"));
    if (method.equals(McpMethods.CANCELLED)) {
      JsonElement id = message.getAsJsonObject("params").get("requestId");
      open.stream().filter(it -> id.equals(it.id)).forEach(it -> it.hangUp.raise());
      if (stateless) {
        return completedFuture(null);
      }
    }
    Request.Builder post =
        request().post(RequestBody.create(ByteString.encodeUtf8(message.toString()), JSON));
    if (stateless) {
      mirrored.of(method, message.get("params")).forEach(post::header);
    }
    CompletableFuture<?> sent =
        new Exchange(method.isEmpty() ? null : message.get("id")).start(post);
    if (method.equals(McpMethods.INITIALIZED)) {
      handshake = sent;
      var unused = new Exchange(null).start(request());
    }
    return sent;
  }

  @Override
  public boolean isLost() {
    return lost;
  }

  @Override
  public void close() {
    open.forEach(exchange -> exchange.hangUp.raise());
    if (agreed.containsKey(SESSION)) {
      var unused = new Exchange(null).start(request().delete());
      agreed.remove(SESSION);
    }
  }

  private Request.Builder request() {
    Request.Builder request =
        new Request.Builder()
            .url(server.url())
            .header("Accept", "application/json, text/event-stream");
    agreed.forEach(request::header);
    server.headers().forEach(header -> request.header(header.name(), header.value()));
    return request;
  }

  /** One HTTP request, and those that resume its stream of events. */
  private final class Exchange implements ModelServer.EventSink {
    /** That of the request whose answer is awaited, if there is one. */
    private final @Nullable JsonElement id;

    private final AbortSignal hangUp = new AbortSignal();
    private @Nullable String lastEvent;
    private boolean streamed;
    private boolean answered;

    Exchange(@Nullable JsonElement id) {
      this.id = id;
    }

    CompletableFuture<?> start(Request.Builder first) {
      open.add(this);
      CompletableFuture<?> earlier = handshake;
      return Daemons.call(
          "mcp-http",
          () -> {
            try {
              var unused = hangUp.await(earlier);
              follow(first);
              return null;
            } catch (IOException | Failure e) {
              // Not every server has a stream to listen to, and before the handshake nothing can be
              // lost.
              lost |= !hangUp.isRaised() && (id != null || streamed) && agreed.containsKey(VERSION);
              throw e;
            } finally {
              open.remove(this);
            }
          });
    }

    private void follow(Request.Builder first) throws IOException, Failure, ToolException {
      for (Request.Builder next = first; receive(next); hangUp.sleep(RECONNECT_PAUSE)) {
        next = lastEvent == null ? request() : request().header("Last-Event-ID", lastEvent);
      }
      if (id != null && !answered) {
        throw new IOException("its answer is missing, malformed or over 8 MiB.");
      }
    }

    /** Passes on what a response holds, and returns whether its stream is to be resumed. */
    private boolean receive(Request.Builder request) throws IOException, Failure, ToolException {
      try (Response response = authorization.execute(client, request, hangUp)) {
        int status = response.code();
        if (id != null && !response.isSuccessful() && response.request().header(SESSION) != null) {
          lost = true;
          if (status == 404 && !streamed) {
            throw new McpConnection.Expired();
          }
        }
        Optional.ofNullable(response.header(SESSION))
            .ifPresent(it -> agreed.putIfAbsent(SESSION, it));
        if (String.valueOf(response.header("Content-Type")).startsWith("text/event-stream")) {
          return readEvents(new EventReader(response.body().byteStream(), MAX_MESSAGE_BYTES));
        } else if (id != null
            && Json.tryParse(response.peekBody(MAX_MESSAGE_BYTES).string()).orElse(null)
                instanceof JsonObject body
            && McpConnection.isAnswer(body)) {
          // An error that the server found before it read the id comes without one.
          body.add("id", id);
          var unused = accept(body);
        } else if (!response.isSuccessful()) {
          throw new IOException(
              "it answered "
                  + status
                  + (status == 404 || status == 405 ? "; check its address." : "."));
        }
        return false;
      }
    }

    private boolean readEvents(EventReader events) throws Failure {
      streamed = true;
      boolean broken = false;
      try {
        events.readInto(this, hangUp);
      } catch (IOException e) {
        broken = true;
      }
      lastEvent = events.lastId() == null ? lastEvent : events.lastId();
      // A proxy may only have cut the idle stream that is listened to.
      return !answered && (lastEvent != null || (broken && id == null));
    }

    @Override
    public boolean accept(JsonElement json) {
      if (json instanceof JsonObject message && !message.has("method")) {
        answered = id != null && id.equals(message.get("id"));
        if (message.get("result") instanceof JsonObject result) {
          mirrored.learnFrom(result);
          if (result.get("protocolVersion") instanceof JsonPrimitive version) {
            agreed.putIfAbsent(VERSION, version.getAsString());
          }
        }
      }
      receiver.accept(json);
      return !answered;
    }
  }
}
