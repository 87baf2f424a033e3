package dev.midturn.front.server.websocket;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Ticker;
import dev.midturn.front.acp.AcpEndpoint;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.protocol.rpc.Connection;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;

/** An ACP client whose connection is one WebSocket. */
final class PlainSocket implements SocketHandler {
  /** Above this, writers wait, and the client falls behind in its journals. */
  private static final long MAX_UNWRITTEN_CHARS = 1024 * 1024;

  private final Session socket;
  private final Endpoints endpoints;
  private final Connection connection = new Connection(this::send);
  private final AcpEndpoint endpoint;
  private final Future<?> pings;

  @GuardedBy("this")
  private long unwrittenChars;

  @GuardedBy("this")
  private boolean closed;

  PlainSocket(Session socket, Endpoints endpoints, Ticker ticker) {
    this.socket = socket;
    this.endpoints = endpoints;
    this.endpoint = endpoints.serve(connection, false);
    this.pings =
        ticker.every(
            ServerConfig.HEARTBEAT, () -> socket.sendPing(ByteBuffer.allocate(0), Callback.NOOP));
  }

  @Override
  public void receive(String message) {
    connection.receive(message);
  }

  @Override
  public void ended(int status) {
    stopWriting();
    pings.cancel(false);
    endpoints.retire(endpoint, () -> {});
  }

  private void send(String frame) {
    int chars = frame.length();
    if (reserve(chars)) {
      socket.sendText(
          frame,
          Callback.from(
              () -> written(chars),
              failure -> {
                stopWriting();
                socket.disconnect();
              }));
    }
  }

  private synchronized boolean reserve(int chars) {
    try {
      // A write that makes no progress fails at the idle timeout, which ends this wait.
      while (!closed && unwrittenChars > MAX_UNWRITTEN_CHARS) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    unwrittenChars += chars;
    return !closed;
  }

  private synchronized void written(int chars) {
    unwrittenChars -= chars;
    notifyAll();
  }

  private synchronized void stopWriting() {
    closed = true;
    notifyAll();
  }
}
