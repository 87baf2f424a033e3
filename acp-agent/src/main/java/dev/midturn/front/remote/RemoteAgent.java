package dev.midturn.front.remote;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.remote.relay.Relay;
import dev.midturn.front.remote.zcoder.Bridge;
import dev.midturn.front.remote.zcoder.ZcoderClient;
import dev.midturn.net.HttpClients;
import dev.midturn.protocol.rpc.LineTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okhttp3.tls.HandshakeCertificates;
import org.jspecify.annotations.Nullable;

/**
 * A server, as the ACP agent of one editor.
 *
 * @param trust null for the JVM's own certificates
 */
public record RemoteAgent(RemoteServer server, @Nullable HandshakeCertificates trust) {
  /**
   * OkHttp warns of a leak after some broken WebSockets, and the warning would garble a terminal.
   */
  private static final Logger OKHTTP_LOG = Logger.getLogger(OkHttpClient.class.getName());

  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(5);

  /**
   * The same server at its WebSocket, if it has one. Only there does a midturn server offer all
   * that it can do; zcoder has none, and a proxy may pass none.
   */
  public RemoteAgent overBestProtocol() throws IOException {
    RemoteServer socket =
        new RemoteServer(server.target().webSocket(), server.token(), server.timeouts());
    return server.target().isWebSocket() || !takesUpgrade(socket)
        ? this
        : new RemoteAgent(socket, trust);
  }

  /** Serves until the input ends. Running turns are the server's, and go on. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    if (server.target().isWebSocket()) {
      new Relay(http(), server, out).serve(in);
    } else {
      LineTransport transport = new LineTransport(in, out);
      try (Bridge bridge = new Bridge(new ZcoderClient(http(), server), transport.connection())) {
        transport.listen();
      } finally {
        transport.closeOutput(RemoteServer.EXIT_TIMEOUT);
      }
    }
  }

  private boolean takesUpgrade(RemoteServer socket) throws IOException {
    CompletableFuture<Boolean> opened = new CompletableFuture<>();
    WebSocket probe =
        http()
            .newWebSocket(
                socket.upgradeRequest().build(),
                new WebSocketListener() {
                  @Override
                  public void onOpen(WebSocket open, Response response) {
                    opened.complete(true);
                  }

                  @Override
                  public void onFailure(
                      WebSocket failed, Throwable failure, @Nullable Response response) {
                    opened.complete(false);
                  }
                });
    try {
      return opened
          .completeOnTimeout(false, PROBE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    } finally {
      probe.cancel();
    }
  }

  private OkHttpClient http() throws IOException {
    OKHTTP_LOG.setLevel(Level.SEVERE);
    OkHttpClient.Builder http =
        HttpClients.to(server.upgradeRequest().build().url().uri(), null)
            .dispatcher(new Dispatcher(Executors.newCachedThreadPool(Daemons.named("remote-http"))))
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectTimeout(RemoteServer.CONNECT_TIMEOUT)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .followRedirects(false)
            // RetryPolicy knows which requests are safe to repeat.
            .retryOnConnectionFailure(false);
    if (trust != null) {
      http.sslSocketFactory(trust.sslSocketFactory(), trust.trustManager());
    }
    return http.build();
  }
}
