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

  private final AcpSockets server;
  private final Clock clock;
  private final Map<String, Client> clients = new ConcurrentHashMap<>();

  KeptLinks(AcpSockets server, Clock clock) {
    this.server = server;
    this.clock = clock;
  }

  /** Empty, with the socket closing, if it {@code resumes} a link that is no longer here. */
  Optional<AcpSockets.Handler> attach(String id, boolean resumes, Session socket) {
    Client client = resumes ? clients.get(id) : clients.computeIfAbsent(id, Client::new);
    if (client == null) {
      socket.close(Link.GONE, "The server no longer has this link", Callback.NOOP);
      return Optional.empty();
    }
    LinkSocket attached = new LinkSocket(client, socket);
    client.link.attach(attached);
    client.detachedAt = null;
    return Optional.of(attached);
  }

  void beat() {
    Map<Client, Instant> detached = new HashMap<>();
    for (Client client : clients.values()) {
      client.link.beat();
      Optional.ofNullable(client.detachedAt).ifPresent(since -> detached.put(client, since));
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
    private final AcpEndpoint endpoint = server.serve(connection, true);
    private volatile @Nullable Instant detachedAt;

    Client(String id) {
      this.id = id;
    }

    private void receive(String frame) {
      connection.receive(frame);
    }

    private void end() {
      if (clients.remove(id, this)) {
        server.retire(
            endpoint,
            () -> {
              link.drain(Duration.ofSeconds(5));
              link.close();
            });
      }
    }
  }

  private final class LinkSocket implements Link.Socket, AcpSockets.Handler {
    private final Client client;
    private final Session socket;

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
        client.detachedAt = clock.instant();
      }
      if (status == Link.DONE) {
        client.end();
      }
    }
  }
}
