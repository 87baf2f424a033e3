package dev.midturn.front.server.websocket;

import dev.midturn.front.acp.AcpEndpoint;
import dev.midturn.front.shared.Link;
import dev.midturn.protocol.rpc.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/**
 * The ACP connections that outlive their sockets. While one has none, its prompts and questions
 * stay open, and it falls behind in its journals.
 */
final class KeptLinks implements AutoCloseable {
  /** Past this many without a socket, the one that has waited longest goes. */
  private static final int MAX_DETACHED = 256;

  private final Endpoints endpoints;
  private final Clock clock;
  private final Map<String, Client> clients = new ConcurrentHashMap<>();

  KeptLinks(Endpoints endpoints, Clock clock) {
    this.endpoints = endpoints;
    this.clock = clock;
  }

  /** Empty, with the socket closing, if it {@code resumes} a link that is no longer here. */
  Optional<SocketHandler> attach(String id, boolean resumes, Session socket) {
    Client client = resumes ? clients.get(id) : clients.computeIfAbsent(id, Client::new);
    if (client == null) {
      socket.close(Link.GONE, "The server no longer has this link", Callback.NOOP);
      return Optional.empty();
    }
    LinkSocket attached = new LinkSocket(client, socket);
    client.attach(attached);
    return Optional.of(attached);
  }

  void beat() {
    Map<Client, Instant> detached = new HashMap<>();
    for (Client client : clients.values()) {
      client.link.beat();
      client.detachedSince().ifPresent(since -> detached.put(client, since));
    }
    Instant expired = clock.instant().minus(Link.KEPT);
    int surplus = detached.size() - MAX_DETACHED;
    for (var waiting : detached.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      if (surplus-- > 0 || waiting.getValue().isBefore(expired)) {
        waiting.getKey().end();
      }
    }
  }

  @Override
  public void close() {
    clients.values().forEach(Client::end);
  }

  private final class Client {
    private final String id;
    private final Link link = new Link(this::receive);
    private final Connection connection = new Connection(link::send);
    private final AcpEndpoint endpoint = endpoints.serve(connection, true);
    private volatile @Nullable LinkSocket latest;

    Client(String id) {
      this.id = id;
    }

    private synchronized void attach(LinkSocket socket) {
      latest = socket;
      link.attach(socket);
    }

    /** Only the latest socket counts, because an earlier one may report its end at any time. */
    private Optional<Instant> detachedSince() {
      return Optional.ofNullable(latest).map(socket -> socket.endedAt);
    }

    private void receive(String frame) {
      connection.receive(frame);
    }

    private void end() {
      if (clients.remove(id, this)) {
        endpoints.retire(
            endpoint,
            () -> {
              link.drain(Duration.ofSeconds(5));
              link.close();
            });
      }
    }
  }

  private final class LinkSocket implements Link.Socket, SocketHandler {
    private final Client client;
    private final Session socket;
    private volatile @Nullable Instant endedAt;

    LinkSocket(Client client, Session socket) {
      this.client = client;
      this.socket = socket;
    }

    /** A write that fails ends the socket, and the link sends it again on the next. */
    @Override
    public void send(String message) {
      socket.sendText(message, Callback.NOOP);
    }

    @Override
    public void drop() {
      ended(0);
      socket.disconnect();
    }

    @Override
    public void receive(String message) {
      client.link.receive(this, message);
    }

    @Override
    public void ended(int status) {
      if (client.link.detach(this)) {
        endedAt = clock.instant();
      }
      if (status == Link.DONE) {
        client.end();
      }
    }
  }
}
