package dev.midturn.front.server.websocket;

import dev.midturn.concurrent.Daemons;
import dev.midturn.concurrent.Ticker;
import dev.midturn.front.acp.AcpEndpoint;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.server.Gatekeeper;
import dev.midturn.front.shared.Link;
import dev.midturn.port.Version;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.SessionHost;
import io.javalin.config.RoutesConfig;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.eclipse.jetty.websocket.api.Session;

/**
 * Serves ACP at {@code /acp}: to any client with one message in each text frame, and to midturn's
 * relay over a {@link Link}.
 */
public final class AcpSockets implements Endpoints, AutoCloseable {
  private static final String PATH = "/acp";
  private static final Duration FLUSH_TIMEOUT = Duration.ofMillis(300);

  private static final Duration PERMIT_CHECK = Duration.ofMillis(500);

  private final SessionHost host;
  private final Function<Boolean, Scope> scopes;
  private final Gatekeeper gatekeeper;
  private final Map<Session, BooleanSupplier> permitted = new ConcurrentHashMap<>();
  private final Ticker ticker;
  private final KeptLinks links;
  private final Map<String, SocketHandler> sockets = new ConcurrentHashMap<>();
  private final Set<AcpEndpoint> endpoints = ConcurrentHashMap.newKeySet();

  /** {@code scopes} gives each client its scope, by whether it keeps its place in the journal. */
  public AcpSockets(
      SessionHost host, Function<Boolean, Scope> scopes, Gatekeeper gatekeeper, Ticker ticker) {
    this.host = host;
    this.scopes = scopes;
    this.gatekeeper = gatekeeper;
    this.ticker = ticker;
    this.links = new KeptLinks(this, host.clock());
    ticker.every(Link.HEARTBEAT, links::beat);
    ticker.every(PERMIT_CHECK, this::disconnectRevoked);
  }

  public void addTo(RoutesConfig routes) {
    routes.wsBeforeUpgrade(
        PATH,
        ctx -> {
          ctx.header("Acp-Connection-Id", UUID.randomUUID().toString());
          Optional.ofNullable(ctx.header(Link.HEADER)).ifPresent(id -> ctx.header(Link.HEADER, id));
        });
    routes.ws(
        PATH,
        ws -> {
          ws.onConnect(
              ctx -> {
                permitted.put(ctx.session, gatekeeper.permit(ctx::header));
                String link = ctx.header(Link.HEADER);
                if (link == null) {
                  sockets.put(ctx.sessionId(), new PlainSocket(ctx.session, this, ticker));
                } else {
                  links
                      .attach(link, ctx.header(Link.RESUMES_HEADER) != null, ctx.session)
                      .ifPresent(handler -> sockets.put(ctx.sessionId(), handler));
                }
              });
          ws.onMessage(
              ctx ->
                  Optional.ofNullable(sockets.get(ctx.sessionId()))
                      .ifPresent(it -> it.receive(ctx.message())));
          ws.onClose(
              ctx -> {
                permitted.remove(ctx.session);
                Optional.ofNullable(sockets.remove(ctx.sessionId()))
                    .ifPresent(it -> it.ended(ctx.status()));
              });
        });
  }

  private void disconnectRevoked() {
    permitted.forEach(
        (socket, permit) -> {
          if (!permit.getAsBoolean()) {
            socket.disconnect();
          }
        });
  }

  /** Gives clients a moment to be sent how their turns ended. */
  public void flush() {
    CompletableFuture.allOf(
            endpoints.stream().map(AcpEndpoint::written).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, FLUSH_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  @Override
  public void close() {
    links.close();
  }

  @Override
  public AcpEndpoint serve(Connection connection, boolean keepsPosition) {
    AcpEndpoint endpoint =
        AcpEndpoint.served(connection, host, scopes.apply(keepsPosition), Version.current());
    endpoints.add(endpoint);
    return endpoint;
  }

  @Override
  public void retire(AcpEndpoint endpoint, Runnable first) {
    endpoints.remove(endpoint);
    Daemons.start(
        "acp-closing",
        () -> {
          first.run();
          endpoint.drain(Duration.ofSeconds(5));
          endpoint.close();
        });
  }
}
