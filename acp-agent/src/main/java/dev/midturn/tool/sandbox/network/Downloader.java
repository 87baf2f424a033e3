package dev.midturn.tool.sandbox.network;

import dev.midturn.config.Value;
import dev.midturn.net.HttpClients;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Version;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSource;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Gets a URL for one call. Each host on the way passes the gate that commands pass. */
public record Downloader(
    HostGate gate, Function<URI, @Nullable Value> upstream, AbortSignal abort) {
  private static final int MAX_REDIRECTS = 10;

  /** {@code time} is for all requests together. The wait for the user does not count. */
  public record Limits(int bytes, Duration time) {}

  /** Why a body ends where it does. */
  public enum End {
    COMPLETE,
    TOO_LARGE,
    TOO_SLOW
  }

  /** {@code url} is where the redirects have led. */
  public record Download(
      HttpUrl url, int status, @Nullable MediaType type, ByteString body, End end) {}

  /** Asks the user about the host if need be, and sends nothing. */
  public void askAhead(HttpUrl url) throws Refusal, IOException {
    gate.askAhead(Request.hostOf(url));
  }

  public Download get(HttpUrl first, Limits limits) throws Refusal, IOException {
    HttpUrl url = first;
    Duration left = limits.time();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      url = url.newBuilder().host(Request.hostOf(url)).build();
      OkHttpClient client = clientFor(url);
      Call call = client.newCall(request(url));
      long start = System.nanoTime();
      call.timeout().deadlineNanoTime(start + left.toNanos());
      try (AbortSignal.Registration stopping = abort.onRaise(call::cancel);
          Response response = call.execute()) {
        if (!response.isRedirect()) {
          return read(response, limits.bytes());
        }
        url = target(response);
        left = left.minusNanos(System.nanoTime() - start);
      } catch (InterruptedIOException e) {
        throw new IOException("there was no answer in time", e);
      } catch (IOException e) {
        abort.check();
        throw e;
      } finally {
        client.connectionPool().evictAll();
      }
    }
    throw new IOException("it redirects more than " + MAX_REDIRECTS + " times");
  }

  /** The client knows only the addresses that were checked, unless the user's proxy finds them. */
  private OkHttpClient clientFor(HttpUrl url) throws Refusal, IOException {
    List<InetAddress> addresses = gate.admit(url.host());
    Value proxy = upstream.apply(url.uri());
    OkHttpClient.Builder client =
        HttpClients.to(url.uri(), proxy).followRedirects(false).readTimeout(Duration.ZERO);
    if (proxy != null) {
      return client.build();
    } else if (addresses.isEmpty()) {
      throw new IOException("there is no host " + url.host());
    }
    return client.proxy(Proxy.NO_PROXY).dns(name -> addresses).build();
  }

  private static okhttp3.Request request(HttpUrl url) {
    return new okhttp3.Request.Builder()
        .url(url)
        .header("User-Agent", "midturn/" + Version.current())
        .header("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
        .build();
  }

  private static HttpUrl target(Response redirect) throws IOException {
    String location = redirect.header("Location");
    HttpUrl target = location == null ? null : redirect.request().url().resolve(location);
    if (target == null) {
      throw new IOException("it redirects to something that is no http or https address");
    }
    return target;
  }

  private static Download read(Response response, int maxBytes) throws IOException {
    BufferedSource source = response.body().source();
    End end;
    try {
      end = source.request(maxBytes + 1L) ? End.TOO_LARGE : End.COMPLETE;
    } catch (InterruptedIOException e) {
      end = End.TOO_SLOW;
    }
    Buffer body = source.getBuffer();
    return new Download(
        response.request().url(),
        response.code(),
        response.body().contentType(),
        body.readByteString(Math.min(body.size(), maxBytes)),
        end);
  }
}
