package dev.midturn.tool.sandbox.network;

import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Value;
import dev.midturn.net.UserProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP proxy that serves one request for each connection, to a host that the gate admits. It
 * does not look into TLS.
 *
 * @param upstream gives the user's own proxy for a URL, if they have one
 * @param refusals hears why a host was not reached
 * @param headTimeout how long a client may take to say what it wants
 */
record HttpProxy(
    HostGate gate,
    Function<URI, @Nullable Value> upstream,
    Consumer<String> refusals,
    Duration headTimeout)
    implements Listener.Handler {
  private static final int CONNECT_TIMEOUT_MILLIS = 15_000;

  /** How long a refused client may go on sending. Closing sooner would reset the connection. */
  private static final Duration LINGER = Duration.ofSeconds(1);

  @Override
  public void serve(Connection client) throws IOException {
    CompletableFuture<Void> deadline = closeAfter(headTimeout, client);
    try {
      Request request = Request.read(client.in());
      deadline.complete(null);
      pass(request, client);
    } catch (Refusal refusal) {
      client.send(refusal.response());
      client.output().close();
      deadline.complete(null);
      deadline = closeAfter(LINGER, client);
      client.in().transferTo(OutputStream.nullOutputStream());
    } finally {
      deadline.complete(null);
    }
  }

  private void pass(Request request, Connection client) throws IOException, Refusal {
    long bodyLength = request.bodyLength();
    Route route;
    try {
      route = route(request, gate.admit(request.host()));
    } catch (Refusal refusal) {
      refusals.accept(refusal.reason());
      throw refusal;
    }
    try (Connection server = route.connection()) {
      if (request.isTunnel()) {
        if (route.viaProxy()) {
          server.send(request.headFor(request.authority(), route.login()));
          String status = Request.readHead(server.in()).get(0);
          if (!status.matches("HTTP/1\\.[01] 2\\d\\d.*")) {
            throw new Refusal(502, "your own proxy answered " + status);
          }
        }
        client.send("HTTP/1.1 200 Connection established\r\n\r\n");
        client.relayTo(server);
      } else if (!route.viaProxy()) {
        server.send(request.headFor(request.path(), null));
        client.relayTo(server);
      } else if (bodyLength < 0) {
        throw new Refusal(411, "a request through your own proxy needs a Content-Length");
      } else {
        server.send(
            request.headFor("http://" + request.authority() + request.path(), route.login()));
        Daemons.start("sandbox-relay", () -> sendBody(client, bodyLength, server));
        server.in().transferTo(client.out());
      }
    }
  }

  /** Whatever followed the body would be a request that the gate has not seen. */
  private static void sendBody(Connection client, long length, Connection proxy) {
    try {
      IOUtils.copyLarge(client.in(), proxy.out(), 0, length);
      client.in().transferTo(OutputStream.nullOutputStream());
      proxy.output().close();
    } catch (IOException e) {
      proxy.close();
    }
  }

  /** {@code viaProxy} says that the other end is an HTTP proxy, and not yet the host. */
  private record Route(Connection connection, boolean viaProxy, @Nullable String login) {}

  private Route route(Request request, List<InetAddress> addresses) throws Refusal {
    Value own = upstream.apply(request.url().uri());
    try {
      return own == null ? direct(request, addresses) : through(own, request);
    } catch (IOException e) {
      String way = own == null ? "" : " through " + own.origin();
      throw new Refusal(502, request.host() + " cannot be reached" + way + ": " + e.getMessage());
    }
  }

  private static Route direct(Request request, List<InetAddress> addresses) throws IOException {
    IOException failure = new IOException("there is no such host");
    for (InetAddress address : addresses) {
      try {
        InetSocketAddress server = new InetSocketAddress(address, request.url().port());
        return new Route(connect(Proxy.NO_PROXY, server), false, null);
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  private static Route through(Value own, Request request) throws IOException {
    UserProxy proxy =
        UserProxy.parse(own.text())
            .orElseThrow(() -> new IOException("it must be " + UserProxy.FORMS));
    InetSocketAddress address = new InetSocketAddress(proxy.host(), proxy.port());
    if (proxy.socks()) {
      InetSocketAddress host =
          InetSocketAddress.createUnresolved(request.host(), request.url().port());
      return new Route(connect(new Proxy(Proxy.Type.SOCKS, address), host), false, null);
    }
    return new Route(connect(Proxy.NO_PROXY, address), true, proxy.login());
  }

  private static Connection connect(Proxy way, SocketAddress server) throws IOException {
    Socket socket = new Socket(way);
    try {
      socket.connect(server, CONNECT_TIMEOUT_MILLIS);
      return Connection.of(socket);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Completing the result calls it off. */
  private static CompletableFuture<Void> closeAfter(Duration limit, Connection connection) {
    CompletableFuture<Void> calledOff = new CompletableFuture<>();
    var unused =
        calledOff
            .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(
                timeout -> {
                  connection.close();
                  return null;
                });
    return calledOff;
  }
}
