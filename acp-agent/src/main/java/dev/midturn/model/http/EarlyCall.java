package dev.midturn.model.http;

import static java.util.Objects.requireNonNull;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * A call that connects while the user types, and sends nothing until it is given a request. OkHttp
 * connects only for a call, so this one waits in a network interceptor, which may replace the
 * request with another to the same host.
 */
final class EarlyCall implements Interceptor {
  /**
   * Servers hang up on a client that stays silent. Over HTTP/2 the pool keeps the connection on.
   */
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);

  private final CompletableFuture<Request> request = new CompletableFuture<>();
  private final CompletableFuture<Response> response = new CompletableFuture<>();
  private final Call call;
  private volatile boolean connected;

  /** {@code draft} names the host, and is never sent. */
  EarlyCall(OkHttpClient client, Request draft) {
    call = client.newBuilder().addNetworkInterceptor(this).build().newCall(draft);
  }

  /** Connects, and returns when the request has been answered or will not come. */
  void run() {
    try {
      response.complete(call.execute());
    } catch (IOException | RuntimeException e) {
      request.cancel(false);
      response.completeExceptionally(e);
    }
  }

  /**
   * Sends a request that has a body. Empty if it needs a call of its own, because this one has been
   * used, has failed, or has lost its connection while it waited.
   */
  Optional<Response> send(Request real, Consumer<Call> starting, AbortSignal abort)
      throws IOException {
    boolean waited = connected;
    abort.check();
    if (!request.complete(real)) {
      return Optional.empty();
    }
    starting.accept(call);
    try {
      return Optional.of(abort.await(response));
    } catch (AbortSignal.Aborted e) {
      call.cancel();
      throw e;
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof IOException failure)) {
        throw e;
      } else if (waited && !(failure instanceof SocketTimeoutException)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    connected = true;
    Daemons.after(MAX_WAIT, () -> request.cancel(false));
    Request real;
    try {
      real = request.join();
    } catch (CancellationException e) {
      throw new ProtocolException("no request has come"); // OkHttp does not retry after this one.
    }
    RequestBody body = requireNonNull(real.body());
    Request.Builder whole =
        real.newBuilder()
            .header("Content-Type", String.valueOf(body.contentType()))
            .header("Content-Length", Long.toString(body.contentLength()));
    if (real.header("Host") == null) {
      whole.header("Host", requireNonNull(chain.request().header("Host")));
    }
    return chain.proceed(whole.build());
  }
}
