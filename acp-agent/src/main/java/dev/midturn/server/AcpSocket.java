package dev.midturn.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.acp.AcpEndpoint;
import dev.midturn.concurrent.Daemons;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import io.javalin.config.RoutesConfig;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.websocket.api.Callback;

/** One ACP client on a WebSocket, with one message in each text frame. */
final class AcpSocket {
  private static final String PATH = "/acp";

  /**
   * Above this a writer that holds up no session waits, which is how a long replay gets through.
   */
  private static final long PATIENT_CHARS = Bodies.MIB;

  /** A client that is this far behind, besides the frame it is being sent, has stopped reading. */
  private static final long MAX_CHARS = 16L * Bodies.MIB;

  private final org.eclipse.jetty.websocket.api.Session socket;
  private final SessionHost host;
  private final Executor timer;
  private final Connection connection = new Connection(this::send);
  private final AcpEndpoint endpoint;
  private final Future<?> pings;

  @GuardedBy("this")
  private final Deque<Integer> unwritten = new ArrayDeque<>();

  @GuardedBy("this")
  private long unwrittenChars;

  @GuardedBy("this")
  private boolean closed;

  private AcpSocket(
      org.eclipse.jetty.websocket.api.Session socket,
      SessionHost host,
      Site site,
      ScheduledExecutorService timer) {
    this.socket = socket;
    this.host = host;
    this.timer = timer;
    this.endpoint = AcpEndpoint.served(connection, host, site.workspace(), site.version());
    long beat = Server.HEARTBEAT.toSeconds();
    this.pings =
        timer.scheduleWithFixedDelay(
            () -> socket.sendPing(ByteBuffer.allocate(0), Callback.NOOP),
            beat,
            beat,
            TimeUnit.SECONDS);
  }

  static void addTo(
      RoutesConfig routes, SessionHost host, Site site, ScheduledExecutorService timer) {
    Map<String, AcpSocket> open = new ConcurrentHashMap<>();
    routes.wsBeforeUpgrade(
        PATH, ctx -> ctx.header("Acp-Connection-Id", UUID.randomUUID().toString()));
    routes.ws(
        PATH,
        ws -> {
          ws.onConnect(
              ctx -> open.put(ctx.sessionId(), new AcpSocket(ctx.session, host, site, timer)));
          ws.onMessage(
              ctx ->
                  Optional.ofNullable(open.get(ctx.sessionId()))
                      .ifPresent(it -> it.connection.receive(ctx.message())));
          ws.onClose(
              ctx -> Optional.ofNullable(open.remove(ctx.sessionId())).ifPresent(AcpSocket::close));
        });
  }

  private void send(String frame) {
    if (reserve(frame.length())) {
      int length = frame.length();
      socket.sendText(frame, Callback.from(() -> written(length), failure -> drop()));
    }
  }

  private synchronized boolean reserve(int chars) {
    try {
      // A write that makes no progress fails at the idle timeout, which ends this wait.
      while (!closed
          && unwrittenChars > PATIENT_CHARS
          && host.openSessions().stream().noneMatch(Session::isInOrder)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!unwritten.isEmpty() && unwrittenChars - unwritten.element() > MAX_CHARS) {
      drop();
    }
    if (!closed) {
      unwritten.add(chars);
      unwrittenChars += chars;
    }
    return !closed;
  }

  private synchronized void written(int chars) {
    unwritten.removeFirstOccurrence(chars);
    unwrittenChars -= chars;
    notifyAll();
  }

  private synchronized void drop() {
    if (!closed) {
      closed = true;
      notifyAll();
      timer.execute(socket::disconnect); // Not here, where a session's lock may be held.
    }
  }

  /** What the client has sent is still taken up: a prompt with a hang-up right behind it runs. */
  private void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    pings.cancel(false);
    Daemons.start(
        "acp-socket-closing",
        () -> {
          endpoint.drain(Duration.ofSeconds(5));
          endpoint.close();
        });
  }
}
