package dev.midturn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Provider;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** HTTP to one endpoint. This is the only place where a key is put on a request. */
final class ModelServer {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final int MAX_ERROR_BYTES = 64 * 1024;
  private static final int MAX_DOCUMENT_BYTES = 8 << 20;

  private final Endpoint endpoint;
  private final OkHttpClient client;

  ModelServer(Endpoint endpoint) {
    this.endpoint = endpoint;
    Dispatcher dispatcher =
        new Dispatcher(Executors.newCachedThreadPool(Daemons.named("model-http")));
    dispatcher.setMaxRequests(Integer.MAX_VALUE);
    dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
    boolean secure = endpoint.url().getScheme().equalsIgnoreCase("https");
    client =
        new OkHttpClient.Builder()
            .dispatcher(dispatcher)
            // With only the cleartext spec, OkHttp leaves the trust store unread.
            .connectionSpecs(List.of(secure ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
            .socketFactory(new NoDelaySockets())
            .followRedirects(false)
            .readTimeout(endpoint.idleTimeout())
            .writeTimeout(endpoint.idleTimeout())
            .build();
  }

  /** Posts {@code json} and hands the response's events to {@code decoder} as they arrive. */
  void stream(String path, String json, Wire.Decoder decoder, AbortSignal abort) throws Failure {
    Call call =
        client.newCall(request(path).post(RequestBody.create(json.getBytes(UTF_8), JSON)).build());
    try (AbortSignal.Registration registration = abort.onRaise(call::cancel);
        Response response = send(call, abort)) {
      EventStream events = new EventStream(response.body().byteStream());
      for (JsonElement event = events.next(); event != null; event = events.next()) {
        abort.check();
        if (!decoder.accept(event)) {
          break;
        }
      }
    } catch (IOException e) {
      throw e instanceof SocketTimeoutException
          ? new Failure(Failure.Kind.SILENT, "")
          : new Failure(Failure.Kind.CUT_OFF, "the connection was lost");
    } catch (JsonException e) {
      throw unexpected(e);
    }
  }

  /** Fetches one JSON document. */
  <T> T get(String path, Class<T> type) throws Failure {
    Call call = client.newCall(request(path).build());
    call.timeout().timeout(30, TimeUnit.SECONDS);
    try (Response response = send(call, new AbortSignal())) {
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
    // People write these two providers' addresses with and without /v1.
    String prefix =
        endpoint.provider() == Provider.OPENAI
            ? base.encodedPath().replaceFirst("/$", "")
            : base.encodedPath().replaceFirst("/(v1|api(?<=^/api))?$", "");
    String[] parts = path.split("\\?", 2);
    HttpUrl.Builder url = base.newBuilder().encodedPath(prefix + parts[0]);
    if (parts.length > 1) {
      url.encodedQuery(parts[1]);
    }
    Request.Builder request =
        new Request.Builder()
            .url(url.build())
            // A compressing proxy would hold deltas back.
            .header("Accept-Encoding", "identity")
            .header("User-Agent", "midturn");
    String key = endpoint.key();
    if (endpoint.provider() == Provider.ANTHROPIC) {
      request.header("anthropic-version", "2023-06-01");
      return key == null ? request : request.header("x-api-key", key);
    }
    return key == null ? request : request.header("Authorization", "Bearer " + key);
  }

  /** Connects on another thread, because nothing can interrupt a name lookup. */
  private static Response send(Call call, AbortSignal abort) throws Failure, IOException {
    CompletableFuture<Response> headers = new CompletableFuture<>();
    call.enqueue(
        new Callback() {
          @Override
          public void onResponse(Call call, Response response) {
            headers.complete(response);
          }

          @Override
          public void onFailure(Call call, IOException e) {
            headers.completeExceptionally(e);
          }
        });
    Response response;
    try {
      response = abort.await(headers);
    } catch (AbortSignal.Aborted e) {
      headers.thenAccept(Response::close);
      throw e;
    } catch (CompletionException e) {
      throw unanswered(requireNonNull(e.getCause()));
    }
    if (response.isSuccessful()) {
      return response;
    }
    try (response) {
      throw refusal(response);
    }
  }

  private static Failure unanswered(Throwable cause) {
    String detail = requireNonNullElse(cause.getMessage(), cause.toString());
    if (cause instanceof SSLPeerUnverifiedException
        || (cause instanceof SSLHandshakeException
            && cause.getCause() instanceof CertificateException)) {
      return new Failure(Failure.Kind.UNUSABLE, "its certificate is not trusted: " + detail);
    }
    boolean connected = !detail.toLowerCase(Locale.ROOT).contains("connect");
    return new Failure(
        cause instanceof SocketTimeoutException && connected
            ? Failure.Kind.SILENT
            : Failure.Kind.UNREACHABLE,
        detail);
  }

  private static Failure refusal(Response response) throws IOException {
    if (response.isRedirect()) {
      return new Failure(
          Failure.Kind.UNUSABLE,
          "it redirects to %s, and a key is never sent across a redirect; correct --base-url"
              .formatted(response.header("Location")));
    }
    return Failure.refused(
        response.code(), response.peekBody(MAX_ERROR_BYTES).string(), retryAfter(response));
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
