package dev.midturn.front.remote.relay;

import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.Link;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/** One WebSocket under a {@link Link}. */
final class LinkSocket extends WebSocketListener implements Link.Socket {
  /** Short, because a dead network may swallow the attempt, and the next one would get through. */
  private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(5);

  private final Link link;
  private final RemoteServer remote;
  private final CompletableFuture<WebSocket> socket = new CompletableFuture<>();
  private final CompletableFuture<Boolean> heard = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  LinkSocket(Link link, RemoteServer remote) {
    this.link = link;
    this.remote = remote;
  }

  /**
   * Waits until the server has answered on the link. False if it no longer has the one that this
   * {@code resumes}.
   */
  boolean open(OkHttpClient http, String id, boolean resumes) throws IOException {
    Request.Builder upgrade = remote.upgradeRequest().header(Link.HEADER, id);
    if (resumes) {
      upgrade.header(Link.RESUMES_HEADER, "true");
    }
    socket.complete(http.newWebSocket(upgrade.build(), this));
    try {
      return RetryPolicy.await(heard, OPEN_TIMEOUT);
    } catch (IOException e) {
      drop();
      if (e.getCause() instanceof RpcException refusal) {
        throw refusal;
      }
      throw e;
    }
  }

  void awaitEnd() {
    ended.join();
  }

  /** Sends what waits and gives the link up, taking no longer than {@code timeout}. */
  void finish(Duration timeout) {
    socket.join().close(Link.DONE, null);
    ended.completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    drop();
  }

  @Override
  public void send(String message) {
    socket.join().send(message);
  }

  @Override
  public void drop() {
    link.detach(this);
    socket.join().cancel();
    ended.complete(null);
  }

  @Override
  public void onOpen(WebSocket opened, Response response) {
    if (response.header(Link.HEADER) == null) {
      heard.completeExceptionally(
          RpcException.internalError(
              "The server at "
                  + remote.target()
                  + " is not midturn, or is an older one. Upgrade it, or connect with http://"));
    } else if (!ended.isDone()) {
      link.attach(this);
    }
  }

  @Override
  public void onMessage(WebSocket from, String message) {
    link.receive(this, message);
    heard.complete(true);
  }

  @Override
  public void onClosing(WebSocket from, int status, String reason) {
    if (status == Link.GONE) {
      heard.complete(false);
    }
    onFailure(from, new IOException("it closed the socket"), null);
  }

  @Override
  public void onFailure(WebSocket from, Throwable failure, @Nullable Response response) {
    if (response == null || response.code() == 101) {
      heard.completeExceptionally(failure);
    } else {
      heard.completeExceptionally(
          response.code() == 401
              ? remote.tokenRefused()
              : new IOException(
                  "it answered the WebSocket upgrade with status " + response.code(), failure));
    }
    drop();
  }
}
