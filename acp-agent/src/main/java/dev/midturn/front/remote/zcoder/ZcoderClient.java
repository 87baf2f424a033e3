package dev.midturn.front.remote.zcoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.concurrent.Daemons;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Requests to a protocol-1 server, tried again for as long as that is safe. */
public final class ZcoderClient {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(20);

  /** What a reverse proxy says while the server behind it is away. */
  private static final Set<Integer> GATEWAY_FAILURES = Set.of(502, 503, 504);

  /** The server said no, so nothing happened. */
  static final class Refused extends RuntimeException {
    final int status;
    final Zcoder.Problem problem;

    private Refused(int status, Zcoder.Problem problem) {
      super(problem.error());
      this.status = status;
      this.problem = problem;
    }
  }

  private record Answer(HttpUrl url, int status, String body) {}

  private final OkHttpClient http;
  private final RemoteServer remote;
  private final RetryPolicy outage;
  private volatile Zcoder.@Nullable Hello hello;

  public ZcoderClient(OkHttpClient http, RemoteServer remote) {
    this.http = http;
    this.remote = remote;
    this.outage = new RetryPolicy(remote.target(), remote.timeouts()::otherwise);
  }

  /** Asks the server what it offers. */
  Zcoder.Hello greet() {
    hello = get(Zcoder.Hello.class, "hello");
    return hello;
  }

  /** What the server answered to {@link #greet}. */
  Zcoder.Hello hello() {
    return requireNonNull(hello);
  }

  /** {@code route} is a format for {@code values}, which are escaped. */
  <T> T get(Class<T> reply, String route, Object... values) {
    Object[] escaped =
        Stream.of(values).map(it -> URLEncoder.encode(it.toString(), UTF_8)).toArray();
    return send(request(route.formatted(escaped)).build(), reply, true).orElseThrow();
  }

  /** Posts a request that does no harm if it arrives twice. */
  @CanIgnoreReturnValue
  <T> T post(Class<T> reply, String route, Object body) {
    return send(posting(route, body), reply, true).orElseThrow();
  }

  /**
   * Posts a request at most once. Empty if the connection broke after the request may have left.
   */
  <T> Optional<T> postOnce(Class<T> reply, String route, Object body) {
    return send(posting(route, body), reply, false);
  }

  /** Reads a listing, which gives one item for each request, to its end. */
  static void list(Consumer<ZcoderEvent> reader, LongFunction<ZcoderEvent> itemAfter) {
    long after = 0;
    for (ZcoderEvent item = itemAfter.apply(0); item.seq() > after; item = itemAfter.apply(after)) {
      reader.accept(item);
      after = item.seq();
    }
  }

  /** The turn that takes input in {@code session}. The server must have a queue. */
  Optional<TurnId> openTurn(SessionId session) {
    String turn =
        post(ZcoderInput.Result.class, "input/list", new Zcoder.Input(session, "", "", "", ""))
            .turnId();
    return Optional.ofNullable(turn).filter(it -> !it.isEmpty()).map(TurnId::new);
  }

  int mendedOutages() {
    return outage.outagesEnded();
  }

  private Request posting(String route, Object body) {
    return request(route)
        .post(
            RequestBody.create(Json.write(body).getBytes(UTF_8), MediaType.get("application/json")))
        .build();
  }

  private Request.Builder request(String route) {
    return new Request.Builder()
        .url(remote.target() + "/v1/" + route)
        .header("Authorization", remote.token().authorization());
  }

  private <T> Optional<T> send(Request request, Class<T> reply, boolean repeatable) {
    RetryPolicy.Tries tries = outage.begin();
    while (true) {
      try {
        return Optional.of(read(exchange(request), reply));
      } catch (IOException e) {
        if (!repeatable && !(e instanceof ConnectException || e instanceof UnknownHostException)) {
          return Optional.empty();
        }
        tries.failed(e);
      }
    }
  }

  /** Runs the call on a thread of its own, so that the waiting thread can be interrupted. */
  private Answer exchange(Request request) throws IOException {
    Call call = http.newCall(request);
    CompletableFuture<Answer> answer =
        Daemons.call(
            "remote-http",
            () -> {
              try (Response response = call.execute()) {
                return new Answer(request.url(), response.code(), response.body().string());
              }
            });
    try {
      return RetryPolicy.await(answer, REPLY_TIMEOUT);
    } finally {
      if (answer.isCancelled()) {
        call.cancel();
      }
    }
  }

  private <T> T read(Answer response, Class<T> reply) throws IOException {
    int status = response.status();
    if (status == 401) {
      throw remote.tokenRefused();
    }
    try {
      if (status / 100 == 2) {
        T body = Json.read(response.body(), reply);
        outage.heard();
        return body;
      }
      Zcoder.Problem problem = Json.read(response.body(), Zcoder.Problem.class);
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
      throw RpcException.internalError(
          "The reply from %s (status %d) is not protocol 1: %s"
              .formatted(response.url(), status, e.getMessage()));
    }
  }
}
