package dev.midturn.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Requests to a protocol-1 server, tried again for as long as that is safe. */
final class V1Client {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(20);

  /** What a reverse proxy says while the server behind it is away. */
  private static final Set<Integer> GATEWAY_FAILURES = Set.of(502, 503, 504);

  /** The server said no, so nothing happened. */
  static final class Refused extends RuntimeException {
    final int status;
    final V1.Problem problem;

    private Refused(int status, V1.Problem problem) {
      super(problem.error());
      this.status = status;
      this.problem = problem;
    }
  }

  private final HttpClient http;
  private final RemoteAgent remote;
  private final Outage outage;

  V1Client(HttpClient http, RemoteAgent remote, Outage outage) {
    this.http = http;
    this.remote = remote;
    this.outage = outage;
  }

  /** {@code route} is a format for {@code values}, which are escaped. */
  <T> T get(Class<T> reply, String route, Object... values) {
    Object[] escaped =
        Stream.of(values).map(it -> URLEncoder.encode(it.toString(), UTF_8)).toArray();
    return send(request(route.formatted(escaped)).build(), reply, true).orElseThrow();
  }

  /** For a request that does no harm if it arrives twice. */
  @CanIgnoreReturnValue
  <T> T post(Class<T> reply, String route, Object body) {
    return send(posting(route, body), reply, true).orElseThrow();
  }

  /** Empty if the connection broke after the request may have left. */
  <T> Optional<T> postOnce(Class<T> reply, String route, Object body) {
    return send(posting(route, body), reply, false);
  }

  /** Reads a listing, which gives one item for each request, to its end. */
  static void list(Consumer<V1Event> reader, LongFunction<V1Event> itemAfter) {
    long after = 0;
    for (V1Event item = itemAfter.apply(0); item.seq() > after; item = itemAfter.apply(after)) {
      reader.accept(item);
      after = item.seq();
    }
  }

  /** The turn that takes input in {@code session}. The server must have a queue. */
  Optional<TurnId> openTurn(SessionId session) {
    String turn =
        post(ZcoderInput.Result.class, "input/list", new V1.Input(session, "", "", "", ""))
            .turnId();
    return Optional.ofNullable(turn).filter(it -> !it.isEmpty()).map(TurnId::new);
  }

  int mendedOutages() {
    return outage.mended();
  }

  private HttpRequest posting(String route, Object body) {
    return request(route)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(Json.write(body)))
        .build();
  }

  private HttpRequest.Builder request(String route) {
    return HttpRequest.newBuilder(URI.create(remote.target() + "/v1/" + route))
        .header("Authorization", remote.token().authorization());
  }

  private <T> Optional<T> send(HttpRequest request, Class<T> reply, boolean repeatable) {
    Outage.Tries tries = outage.begin();
    while (true) {
      try {
        return Optional.of(
            read(
                Outage.await(
                    http.sendAsync(request, HttpResponse.BodyHandlers.ofString(UTF_8)),
                    REPLY_TIMEOUT),
                reply));
      } catch (IOException e) {
        if (!repeatable
            && !(e instanceof ConnectException || e instanceof HttpConnectTimeoutException)) {
          return Optional.empty();
        }
        tries.failed(e);
      }
    }
  }

  private <T> T read(HttpResponse<String> response, Class<T> reply) throws IOException {
    int status = response.statusCode();
    if (status == 401) {
      throw remote.tokenRefused();
    }
    try {
      if (status / 100 == 2) {
        T body = Json.read(response.body(), reply);
        outage.heard();
        return body;
      }
      V1.Problem problem = Json.read(response.body(), V1.Problem.class);
      if (!problem.isRefusal()) {
        throw new IOException(problem.error());
      }
      outage.heard();
      throw new Refused(status, problem);
    } catch (JsonException e) {
      // A reply that is cut inside its headers looks like a whole one with an empty body.
      if (GATEWAY_FAILURES.contains(status) || response.body().isEmpty()) {
        throw new IOException("status " + status + " with no reply of protocol 1", e);
      }
      throw new RpcException(
          RpcException.INTERNAL_ERROR,
          "The reply from %s (status %d) is not protocol 1: %s"
              .formatted(response.uri(), status, e.getMessage()));
    }
  }
}
