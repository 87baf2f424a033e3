package dev.midturn.front.server;

import dev.midturn.concurrent.Ticker;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.server.tansr.TansrRoutes;
import dev.midturn.front.server.websocket.AcpSockets;
import dev.midturn.front.server.zcoder.ZcoderRoutes;
import dev.midturn.front.web.Site;
import dev.midturn.protocol.rpc.FrameLimit;
import dev.midturn.session.SessionHost;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.util.JavalinException;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The listening server. Closing it closes its host. */
public final class Server implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 1_024;
  private static final int MAX_HEADER_BYTES = 64 * 1024;
  private static final int SPARE_THREADS = 32;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(45);

  /** Past this many open sessions, idle ones are closed early, those unused for longest first. */
  private static final int MAX_OPEN_SESSIONS = 512;

  private final SessionHost host;
  private final Address address;
  private final Gatekeeper gatekeeper;
  private final Ticker ticker = new Ticker("server-ticker");
  private final Failures failures = new Failures();
  private final AcpSockets sockets;
  private final Javalin app;

  private Server(
      SessionHost host,
      Address address,
      Gatekeeper gatekeeper,
      Function<Boolean, Scope> scopes,
      Consumer<RoutesConfig> moreRoutes) {
    this.host = host;
    this.address = address;
    this.gatekeeper = gatekeeper;
    this.sockets = new AcpSockets(host, scopes, gatekeeper, ticker);
    this.app =
        Javalin.create(
            javalin -> {
              configure(javalin);
              moreRoutes.accept(javalin.routes);
            });
  }

  /** Serves one workspace in all three protocols, and any {@code page} to paired browsers. */
  public static Server start(SessionHost host, ServerConfig config, @Nullable Site page)
      throws IOException {
    ServedSessions sessions = new ServedSessions(host, config);
    return new Server(
            host,
            config.address(),
            new Gatekeeper(config.token(), page),
            keepsPosition -> new Scope.Served(config.workspace(), keepsPosition),
            routes -> {
              new ZcoderRoutes(sessions).addTo(routes);
              new TansrRoutes(sessions).addTo(routes);
              if (page != null) {
                page.addTo(routes);
              }
            })
        .listen(config.idleLimit());
  }

  /** Serves only {@code page} and its ACP, with the sessions of all folders. */
  public static Server startForPage(SessionHost host, Address address, Site page)
      throws IOException {
    host.giveWayWhenIdle();
    return new Server(
            host,
            address,
            new Gatekeeper(null, page),
            keepsPosition -> new Scope.AllFolders(),
            page::addTo)
        .listen(ServerConfig.IDLE_LIMIT);
  }

  private Server listen(Duration idleLimit) throws IOException {
    try {
      app.start();
    } catch (JavalinException e) {
      close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException(
          "Cannot listen on %s port %d: %s"
              .formatted(address.host().getHostAddress(), address.port(), cause.getMessage()),
          e);
    }
    Duration sweepInterval = idleLimit.dividedBy(10);
    ticker.every(
        sweepInterval,
        () -> {
          host.closeIdle(idleLimit, 0);
          host.closeIdle(sweepInterval, MAX_OPEN_SESSIONS);
        });
    return this;
  }

  public int port() {
    return app.port();
  }

  /** Turns end first, so that their clients hear of it (S8). */
  @Override
  public void close() {
    failures.markStopping();
    host.close();
    sockets.flush();
    stopListening();
    sockets.close();
    ticker.close();
  }

  /** Ends every connection. Turns go on. */
  void stopListening() {
    failures.markStopping();
    app.stop();
  }

  private void configure(JavalinConfig javalin) {
    javalin.startup.showJavalinBanner = false;
    javalin.startup.showOldJavalinVersionWarning = false;
    javalin.startup.startupWatcherEnabled = false;
    javalin.http.compressionStrategy = CompressionStrategy.NONE;
    javalin.http.prefer405over404 = true;
    // A thread for each connection, because a long poll or a stream keeps one.
    javalin.jetty.threadPool = new QueuedThreadPool(MAX_CONNECTIONS + SPARE_THREADS, 4);
    javalin.jetty.addConnector(this::connector);
    javalin.jetty.modifyServer(jetty -> jetty.setErrorHandler(failures::fromJetty));
    javalin.jetty.modifyServletContextHandler(
        context -> {
          context.getServletHandler().setDecodeAmbiguousURIs(true);
          context.addFilter(new FilterHolder(gatekeeper), "/*", EnumSet.of(DispatcherType.REQUEST));
        });
    javalin.jetty.modifyWebSocketServletFactory(
        factory -> {
          factory.setMaxTextMessageSize(FrameLimit.bytes());
          factory.setIdleTimeout(IDLE_TIMEOUT);
        });

    failures.addTo(javalin.routes);
    sockets.addTo(javalin.routes);
  }

  private ServerConnector connector(org.eclipse.jetty.server.Server jetty, HttpConfiguration http) {
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    http.setHeaderCacheCaseSensitive(true);
    // An input id may hold any character, and no path here names a file.
    http.setUriCompliance(UriCompliance.UNSAFE);
    ServerConnector connector;
    if (address.tls() == null) {
      connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    } else {
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setSslContext(address.tls());
      SecureRequestCustomizer secure = new SecureRequestCustomizer();
      secure.setSniHostCheck(
          false); // The client checks the certificate's host name, so the server need not.
      http.addCustomizer(secure);
      connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
    }
    connector.setHost(address.host().getHostAddress());
    connector.setPort(address.port());
    connector.setAcceptQueueSize(MAX_CONNECTIONS);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    jetty.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, connector));
    return connector;
  }
}
