package dev.midturn.it.model;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** An HTTPS proxy that leads every host name to one port of this machine. */
final class Tunnel implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

  Tunnel(int port) throws IOException {
    Daemons.start(
        "tunnel",
        () -> {
          while (!listener.isClosed()) {
            connect(port);
          }
        });
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void connect(int port) {
    try {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
      int lastFour = 0;
      for (int next = 0; next >= 0 && lastFour != 0x0d0a0d0a; lastFour = lastFour << 8 | next) {
        next = client.getInputStream().read();
      }
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      Daemons.start("tunnel", () -> copy(client, server));
      Daemons.start("tunnel", () -> copy(server, client));
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // The other direction has closed both.
    }
  }
}
