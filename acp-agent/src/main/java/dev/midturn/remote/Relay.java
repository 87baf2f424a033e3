package dev.midturn.remote;

import dev.midturn.protocol.rpc.Frames;
import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.protocol.rpc.LineWriter;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes frames between an editor and a server's WebSocket, and outlives the socket.
 *
 * <p>The lane alone connects and sends. What has been asked and not answered is kept in {@link
 * Conversation}, one for each socket, so nothing of a dropped socket can reach the next one.
 */
final class Relay {
  private final HttpClient http;
  private final RemoteAgent remote;
  private final Outage outage;
  private final LineWriter editor;
  private final Lane lane = new Lane();
  private final Conversation.Memory memory = new Conversation.Memory();
  private volatile @Nullable Conversation current;

  Relay(HttpClient http, RemoteAgent remote, Outage outage, OutputStream out) {
    this.http = http;
    this.remote = remote;
    this.outage = outage;
    this.editor = new LineWriter(out);
  }

  void serve(InputStream in) throws IOException {
    try {
      LineTransport.readFrames(
          in,
          frame -> lane.execute(() -> forward(frame)),
          error -> editor.accept(Frames.failure(null, error)));
    } finally {
      Instant deadline = Instant.now().plus(RemoteAgent.EXIT_PATIENCE);
      lane.close(deadline);
      Conversation last = current;
      if (last != null) {
        last.close(deadline);
      }
      editor.close(RemoteAgent.EXIT_PATIENCE);
    }
  }

  private void forward(String frame) {
    Envelope envelope = Envelope.of(frame);
    try {
      Methods.STANDARD.translating(
          "This request was not sent. A running turn goes on.",
          () -> {
            while (!connected().send(frame, envelope)) {
              // The socket ended just before the frame could leave, so the next one takes it.
            }
          });
    } catch (RpcException e) {
      if (envelope.isRequest()) {
        editor.accept(Frames.failure(envelope.id(), e));
      }
    }
  }

  private Conversation connected() {
    Conversation conversation = current;
    Outage.Tries tries = outage.begin();
    while (conversation == null || conversation.hasEnded()) {
      try {
        conversation = new Conversation(http, remote, memory, editor);
        outage.heard();
        current = conversation;
        conversation.afterEnd(this::reconnect);
      } catch (IOException e) {
        tries.failed(e);
      }
    }
    return conversation;
  }

  private void reconnect() {
    // Not at once, or a server that drops every socket would be called in a tight loop.
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(() -> lane.execute(() -> Methods.quietly(this::connected)));
  }
}
