package dev.midturn.server;

import dev.midturn.concurrent.Daemons;
import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.session.SessionHost;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinException;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The listening server. Closing it closes its host. */
public final class Server implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 1_024;
  private static final int MAX_HEADER_BYTES = 64 * 1024;
  private static final int SPARE_THREADS = 32;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(45);

  /** How often a quiet stream or socket is written to. */
  static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final SessionHost host;
  private final Site site;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Daemons.named("server-timer"));
  private final Failures failures = new Failures();
  private final OpenSessions sessions;
  private final Javalin app;

  private Server(SessionHost host, Site site) {
    this.host = host;
    this.site = site;
    this.sessions = new OpenSessions(host, site);
    this.app = Javalin.create(this::configure);
    timer.setRemoveOnCancelPolicy(true);
  }

  public static Server start(SessionHost host, Site site) throws IOException {
    Server server = new Server(host, site);
    try {
      server.app.start();
    } catch (JavalinException e) {
      server.close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException(
          "Cannot listen on %s port %d: %s"
              .formatted(site.host().getHostAddress(), site.port(), cause.getMessage()),
          e);
    }
    long sweep = site.idleLimit().dividedBy(10).toNanos();
    server.timer.scheduleWithFixedDelay(
        server.sessions::closeIdle, sweep, sweep, TimeUnit.NANOSECONDS);
    return server;
  }

  public int port() {
    return app.port();
  }

  /** Turns end first, so that their clients hear of it (S8). */
  @Override
  public void close() {
    failures.blameTheStop();
    host.close();
    sessions.close();
    stopListening();
    timer.shutdownNow();
  }

  /** Ends every connection. Turns go on. */
  void stopListening() {
    failures.blameTheStop();
    app.stop();
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.http.prefer405over404 = true;
    // A thread for each connection, because a long poll or a stream keeps one.
    config.jetty.threadPool = new QueuedThreadPool(MAX_CONNECTIONS + SPARE_THREADS, 4);
    config.jetty.addConnector(this::connector);
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(failures::fromJetty));
    config.jetty.modifyServletContextHandler(
        context -> {
          context.getServletHandler().setDecodeAmbiguousURIs(true);
          context.addFilter(
              new FilterHolder(new Gatekeeper(site.token())),
              "/*",
              EnumSet.of(DispatcherType.REQUEST));
        });
    config.jetty.modifyWebSocketServletFactory(
        sockets -> {
          sockets.setMaxTextMessageSize(LineTransport.MAX_FRAME_BYTES);
          sockets.setIdleTimeout(IDLE_TIMEOUT);
        });

    failures.addTo(config.routes);
    Selection selection = new Selection(sessions);
    new V1TurnRoutes(sessions, selection).addTo(config.routes);
    new V1SessionRoutes(host, site, sessions, selection).addTo(config.routes);
    V2Sessions v2 = new V2Sessions(host, sessions);
    v2.addTo(config.routes);
    new V2TurnRoutes(v2).addTo(config.routes);
    AcpSocket.addTo(config.routes, host, site, timer);
  }

  private ServerConnector connector(org.eclipse.jetty.server.Server jetty, HttpConfiguration http) {
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    http.setHeaderCacheCaseSensitive(true);
    // An input id may hold any character, and no path here names a file.
    http.setUriCompliance(UriCompliance.UNSAFE);
    ServerConnector connector;
    if (site.tls() == null) {
      connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    } else {
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setSslContext(site.tls());
      SecureRequestCustomizer secure = new SecureRequestCustomizer();
      secure.setSniHostCheck(false); // Checking the name is the client's business.
      http.addCustomizer(secure);
      connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
    }
    connector.setHost(site.host().getHostAddress());
    connector.setPort(site.port());
    connector.setAcceptQueueSize(MAX_CONNECTIONS);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    jetty.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, connector));
    return connector;
  }
}
