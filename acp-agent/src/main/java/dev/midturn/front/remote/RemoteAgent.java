package dev.midturn.front.remote;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.remote.relay.Relay;
import dev.midturn.front.remote.zcoder.Bridge;
import dev.midturn.front.remote.zcoder.ZcoderClient;
import dev.midturn.net.NoDelaySockets;
import dev.midturn.net.TrustedRoots;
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
import okhttp3.ConnectionSpec;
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
public record RemoteAgent(
    RemoteServer server, @Nullable HandshakeCertificates trust, String version) {
  /**
   * OkHttp warns of a leak after some broken WebSockets, and the warning would garble a terminal.
   */
  private static final Logger OKHTTP_LOG = Logger.getLogger(OkHttpClient.class.getName());

  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(5);

  /**
   * The same server at its WebSocket, if it has one. Only there does a midturn server offer all
   * that it can do; zcoder has none, and a proxy may pass none.
   */
  public RemoteAgent overBestProtocol() {
    RemoteServer socket =
        new RemoteServer(server.target().webSocket(), server.token(), server.timeouts());
    return server.target().isWebSocket() || !takesUpgrade(socket)
        ? this
        : new RemoteAgent(socket, trust, version);
  }

  /** Serves until the input ends. Running turns are the server's, and go on. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    if (server.target().isWebSocket()) {
      new Relay(http(), server, out).serve(in);
    } else {
      LineTransport transport = new LineTransport(in, out);
      try (Bridge bridge =
          new Bridge(
              new ZcoderClient(
                  http(), server, new RetryPolicy(server.target(), server.timeouts()::otherwise)),
              transport.connection(),
              version)) {
        transport.listen();
      } finally {
        transport.closeOutput(RemoteServer.EXIT_TIMEOUT);
      }
    }
  }

  private boolean takesUpgrade(RemoteServer socket) {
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

  private OkHttpClient http() {
    OKHTTP_LOG.setLevel(Level.SEVERE);
    Dispatcher dispatcher =
        new Dispatcher(Executors.newCachedThreadPool(Daemons.named("remote-http")));
    dispatcher.setMaxRequests(Integer.MAX_VALUE); // Each followed turn keeps a long poll.
    dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
    OkHttpClient.Builder http =
        new OkHttpClient.Builder()
            .dispatcher(dispatcher)
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectionSpecs(
                List.of(
                    server.target().isEncrypted()
                        ? ConnectionSpec.MODERN_TLS
                        : ConnectionSpec.CLEARTEXT))
            .socketFactory(new NoDelaySockets())
            .connectTimeout(RemoteServer.CONNECT_TIMEOUT)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .followRedirects(false)
            // RetryPolicy knows which requests are safe to repeat.
            .retryOnConnectionFailure(false);
    if (trust != null) {
      http.sslSocketFactory(trust.sslSocketFactory(), trust.trustManager());
    } else if (server.target().isEncrypted()) {
      TrustedRoots roots = TrustedRoots.ofThisProcess();
      http.sslSocketFactory(roots.context().getSocketFactory(), roots);
    }
    return http.build();
  }
}
