package dev.midturn.model.http;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.auth.SavedSignIn;
import dev.midturn.auth.SignInException;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Api;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Header;
import dev.midturn.net.HttpClients;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** HTTP to one endpoint. This is the only place where a key is put on a request. */
public final class ModelServer {
  private static final int MAX_ERROR_BYTES = 64 * 1024;
  private static final int MAX_DOCUMENT_BYTES = 8 << 20;

  private final Endpoint endpoint;
  private final NameLookups lookups = new NameLookups(Dns.SYSTEM);
  private final OkHttpClient client;
  private final @Nullable SavedSignIn signIn;
  private volatile @Nullable EarlyCall early;

  /** Takes the events of one response. */
  @FunctionalInterface
  public interface EventSink {
    /** Returns false after the last event. */
    boolean accept(JsonElement event) throws Failure;

    /** Called when no more will come. */
    default void end() throws Failure {}
  }

  public ModelServer(Endpoint endpoint) throws Failure {
    this.endpoint = endpoint;
    Path signIns = endpoint.key().signIns();
    this.signIn =
        signIns == null ? null : new SavedSignIn(signIns, endpoint.url(), endpoint.proxy());
    try {
      this.client =
          HttpClients.to(endpoint.url(), endpoint.proxy())
              .dns(lookups)
              .followRedirects(false)
              .readTimeout(endpoint.idleTimeout())
              .writeTimeout(endpoint.idleTimeout())
              .build();
    } catch (IOException badProxy) {
      throw new Failure(Failure.Kind.UNUSABLE, String.valueOf(badProxy.getMessage()));
    }
  }

  /** Posts {@code json} and hands the response's events to {@code decoder} as they arrive. */
  public void stream(String path, Buffer json, EventSink decoder, AbortSignal abort)
      throws Failure {
    Request request = request(path).post(new JsonBody(json)).build();
    Queue<Call> calls = new ConcurrentLinkedQueue<>();
    try (AbortSignal.Registration registration = abort.onRaise(() -> calls.forEach(Call::cancel));
        Response response = send(request, calls::add, abort)) {
      new EventReader(response.body().byteStream()).readInto(decoder, abort);
    } catch (IOException e) {
      throw e instanceof SocketTimeoutException
          ? new Failure(Failure.Kind.SILENT, "")
          : new Failure(Failure.Kind.CUT_OFF, "the connection was lost");
    } catch (JsonException e) {
      throw unexpected(e);
    }
  }

  /** Starts connecting for the next request, and sends nothing. It does not block. */
  public void connect() throws Failure {
    EarlyCall call = new EarlyCall(client, request("/").build());
    early = call;
    Daemons.start("connect", call::run);
  }

  /** Fetches one JSON document. */
  public <T> T get(String path, Class<T> type) throws Failure {
    try (Response response =
        send(
            request(path).build(),
            call -> call.timeout().timeout(30, TimeUnit.SECONDS),
            new AbortSignal())) {
      return Json.read(response.peekBody(MAX_DOCUMENT_BYTES).string(), type);
    } catch (IOException e) {
      throw unanswered(e);
    } catch (JsonException e) {
      throw unexpected(e);
    }
  }

  private static Failure unexpected(JsonException e) {
    return new Failure(
        Failure.Kind.UNUSABLE, "its response is not what the API describes: " + e.getMessage());
  }

  private Request.Builder request(String path) throws Failure {
    HttpUrl base = HttpUrl.parse(endpoint.url().toString());
    if (base == null) {
      throw new Failure(Failure.Kind.UNUSABLE, "that is not a valid address; correct --base-url");
    }
    // People write the addresses of these two APIs with and without /v1.
    String prefix =
        endpoint.api() == Api.MESSAGES || endpoint.api() == Api.OLLAMA
            ? base.encodedPath().replaceFirst("/(v1|api(?<=^/api))?$", "")
            : base.encodedPath().replaceFirst("/$", "");
    String[] parts = path.split("\\?", 2);
    HttpUrl.Builder url = base.newBuilder().encodedPath(prefix + parts[0]);
    if (parts.length > 1) {
      url.encodedQuery(
          base.encodedQuery() == null ? parts[1] : base.encodedQuery() + "&" + parts[1]);
    }
    Request.Builder request =
        new Request.Builder()
            .url(url.build())
            // A compressing proxy would hold deltas back.
            .header("Accept-Encoding", "identity")
            .header("User-Agent", "midturn");
    if (endpoint.api() == Api.MESSAGES) {
      request.header("anthropic-version", "2023-06-01");
    }
    String key = endpoint.key().secret();
    if (key != null) {
      switch (endpoint.api()) {
        case MESSAGES -> request.header("x-api-key", key);
        case GEMINI -> request.header("x-goog-api-key", key);
        case CHAT, RESPONSES, OLLAMA -> request.header("Authorization", "Bearer " + key);
      }
    }
    for (Header header : endpoint.headers()) {
      request.removeHeader(header.name());
    }
    for (Header header : endpoint.headers()) {
      request.addHeader(header.name(), header.value());
    }
    return request;
  }

  /** {@code starting} is given each call before it is made. A refused token is renewed once. */
  private Response send(Request request, Consumer<Call> starting, AbortSignal abort)
      throws Failure, IOException {
    String token = token(null, abort);
    Response response = execute(request, token, starting, abort);
    if (token != null && response.code() == 401) {
      response.close();
      token = token(token, abort);
      response = execute(request, token, starting, abort);
    }
    if (response.isSuccessful()) {
      return response;
    }
    try (Response refused = response) {
      throw refusal(refused, token);
    }
  }

  private Response execute(
      Request request, @Nullable String token, Consumer<Call> starting, AbortSignal abort)
      throws Failure {
    Request signed =
        token == null
            ? request
            : request.newBuilder().header("Authorization", "Bearer " + token).build();
    EarlyCall open = request.body() == null ? null : early;
    try {
      if (open != null) {
        early = null;
        Optional<Response> response = open.send(signed, starting, abort);
        if (response.isPresent()) {
          return response.get();
        }
      }
      Call call = client.newCall(signed);
      starting.accept(call);
      abort.check();
      return lookups.execute(call, abort);
    } catch (IOException e) {
      abort.check();
      throw unanswered(e);
    }
  }

  /** Null if this endpoint takes a key, and no sign-in. */
  private @Nullable String token(@Nullable String refused, AbortSignal abort) throws Failure {
    try {
      return signIn == null ? null : signIn.accessToken(refused, abort);
    } catch (IOException e) {
      throw new Failure(
          e instanceof SignInException ? Failure.Kind.SIGNED_OUT : Failure.Kind.UNREACHABLE,
          String.valueOf(e.getMessage()));
    }
  }

  private static Failure unanswered(Throwable cause) {
    String detail = requireNonNullElse(cause.getMessage(), cause.toString());
    if (cause instanceof SSLPeerUnverifiedException
        || (cause instanceof SSLHandshakeException
            && cause.getCause() instanceof CertificateException)) {
      return new Failure(Failure.Kind.UNUSABLE, "its certificate is not trusted: " + detail);
    }
    if (detail.contains("authenticate with proxy")) {
      return new Failure(Failure.Kind.UNUSABLE, "the proxy refuses its user name and password");
    }
    boolean connected = !detail.toLowerCase(Locale.ROOT).contains("connect");
    return new Failure(
        cause instanceof SocketTimeoutException && connected
            ? Failure.Kind.SILENT
            : Failure.Kind.UNREACHABLE,
        detail);
  }

  private static Failure refusal(Response response, @Nullable String token) throws IOException {
    if (response.isRedirect()) {
      return new Failure(
          Failure.Kind.UNUSABLE,
          "it redirects to %s, and a key is never sent across a redirect; correct --base-url"
              .formatted(response.header("Location")));
    }
    String body = response.peekBody(MAX_ERROR_BYTES).string();
    return Failure.refused(
        response.code(),
        token == null ? body : body.replace(token, "[token]"),
        retryAfter(response));
  }

  private static @Nullable Duration retryAfter(Response response) {
    String seconds = requireNonNullElse(response.header("Retry-After"), "");
    if (seconds.matches("\\d{1,12}(\\.\\d+)?")) {
      return Duration.ofMillis((long) (Double.parseDouble(seconds) * 1000));
    }
    Instant date = response.headers().getInstant("Retry-After");
    if (date == null) {
      return null;
    }
    Duration wait = Duration.between(Instant.now(), date);
    return wait.isNegative() ? Duration.ZERO : wait;
  }
}
