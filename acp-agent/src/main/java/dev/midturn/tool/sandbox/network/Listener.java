package dev.midturn.tool.sandbox.network;

import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Serves each connection to one address on a thread of its own. Closing it ends them all. */
final class Listener implements AutoCloseable {
  /** Further clients wait in the backlog, so no command can use up the agent's threads. */
  static final int MAX_CONNECTIONS = 256;

  @FunctionalInterface
  interface Handler {
    void serve(Connection client) throws IOException;
  }

  private final ServerSocketChannel server;
  private final SocketAddress address;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Semaphore room = new Semaphore(MAX_CONNECTIONS);

  private Listener(ServerSocketChannel server) throws IOException {
    this.server = server;
    this.address = server.getLocalAddress();
  }

  static Listener on(SocketAddress address, Handler handler) throws IOException {
    ServerSocketChannel server =
        address instanceof UnixDomainSocketAddress
            ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            : ServerSocketChannel.open();
    try {
      Listener listener = new Listener(server.bind(address, MAX_CONNECTIONS));
      Daemons.start("sandbox-listener", () -> listener.accept(handler));
      return listener;
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  int port() {
    return ((InetSocketAddress) address).getPort();
  }

  /** Takes no more clients, and lets those that it has finish. */
  void stopAccepting() {
    try {
      server.close();
    } catch (IOException e) {
      // It accepts nothing either way.
    }
  }

  @Override
  public void close() {
    stopAccepting();
    open.forEach(Connection::close);
  }

  private void accept(Handler handler) {
    while (server.isOpen()) {
      room.acquireUninterruptibly();
      try {
        Connection client = Connection.of(server.accept());
        open.add(client);
        Daemons.start("sandbox-connection", () -> serve(client, handler));
      } catch (IOException e) {
        room.release(); // The listener was closed, or the client left at once.
      }
    }
  }

  private void serve(Connection client, Handler handler) {
    try (client) {
      handler.serve(client);
    } catch (IOException e) {
      // One side has hung up, and the other sees that as its connection closes.
    } finally {
      open.remove(client);
      room.release();
    }
  }
}
