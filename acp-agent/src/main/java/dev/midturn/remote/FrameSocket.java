package dev.midturn.remote;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One WebSocket connection that carries whole text frames, and notices when it has died. */
final class FrameSocket implements WebSocket.Listener {
  /**
   * Short, because the JDK's client can miss an end of stream that comes right behind a message.
   * Only a write that fails then shows it.
   */
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private static final Duration SILENCE_OF_THE_DEAD = Duration.ofSeconds(45);
  private static final Duration SLOWEST_SEND = Duration.ofMinutes(1);

  private final BiConsumer<FrameSocket, String> frames;
  private final CompletableFuture<WebSocket> opened = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private StringBuilder partial = new StringBuilder();
  private volatile long heardNanos = System.nanoTime();

  private FrameSocket(BiConsumer<FrameSocket, String> frames) {
    this.frames = frames;
  }

  static FrameSocket open(
      HttpClient http, RemoteAgent remote, BiConsumer<FrameSocket, String> frames)
      throws IOException {
    FrameSocket socket = new FrameSocket(frames);
    try {
      socket.opened.complete(
          Outage.await(
              http.newWebSocketBuilder()
                  .header("Authorization", remote.token().authorization())
                  .buildAsync(remote.target().uri(), socket),
              RemoteAgent.CONNECT_TIMEOUT));
    } catch (WebSocketHandshakeException e) {
      int status = e.getResponse().statusCode();
      if (status == 401) {
        throw remote.tokenRefused();
      }
      throw new IOException("it answered the WebSocket upgrade with status " + status, e);
    }
    socket.beat();
    return socket;
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  /** Waits until the frame has left. If it cannot, the socket ends. One thread at a time. */
  void send(String frame) {
    try {
      Outage.await(
          CompletableFuture.anyOf(opened.join().sendText(frame, true), ended), SLOWEST_SEND);
    } catch (IOException e) {
      drop();
    }
  }

  void drop() {
    opened.thenAccept(WebSocket::abort);
    ended.complete(null);
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
    partial.append(part);
    if (last) {
      frames.accept(this, partial.toString());
      partial = new StringBuilder();
    }
    return heard(socket);
  }

  @Override
  public @Nullable CompletionStage<?> onPing(WebSocket socket, ByteBuffer message) {
    return heard(socket);
  }

  @Override
  public @Nullable CompletionStage<?> onPong(WebSocket socket, ByteBuffer message) {
    return heard(socket);
  }

  @Override
  public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
    drop();
    return null;
  }

  @Override
  public void onError(WebSocket socket, Throwable error) {
    drop();
  }

  private @Nullable CompletionStage<?> heard(WebSocket socket) {
    heardNanos = System.nanoTime();
    socket.request(1);
    return null;
  }

  /** A laptop that changes networks gets no error, only silence. */
  private void beat() {
    CompletableFuture.delayedExecutor(HEARTBEAT.toSeconds(), TimeUnit.SECONDS)
        .execute(
            () -> {
              if (System.nanoTime() - heardNanos > SILENCE_OF_THE_DEAD.toNanos()) {
                drop();
              } else if (!ended.isDone()) {
                opened
                    .join()
                    .sendPing(ByteBuffer.allocate(0))
                    .whenComplete(
                        (sent, failure) -> {
                          // Any other failure says that the last ping still waits behind a long
                          // frame.
                          if (failure instanceof IOException
                              || (failure != null && failure.getCause() instanceof IOException)) {
                            drop();
                          }
                        });
                beat();
              }
            });
  }
}
