package dev.midturn.tool.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.midturn.concurrent.Daemons;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/** A TCP or Unix socket that one thread can read while another writes. */
record Connection(InputStream in, OutputStream out, Closeable output, Closeable socket)
    implements AutoCloseable {
  static Connection to(SocketAddress address) throws IOException {
    return of(SocketChannel.open(address));
  }

  static Connection of(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    return new Connection(
        new BufferedInputStream(socket.getInputStream()),
        socket.getOutputStream(),
        socket::shutdownOutput,
        socket);
  }

  static Connection of(SocketChannel channel) throws IOException {
    if (channel.getLocalAddress() instanceof InetSocketAddress) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
    ByteChannel duplex = new Duplex(channel);
    return new Connection(
        new BufferedInputStream(Channels.newInputStream(duplex)),
        Channels.newOutputStream(duplex),
        channel::shutdownOutput,
        channel);
  }

  void send(String text) throws IOException {
    out.write(text.getBytes(ISO_8859_1));
  }

  /** Copies in both directions, until {@code server} has no more to say. */
  void relayTo(Connection server) throws IOException {
    Daemons.start(
        "sandbox-relay",
        () -> {
          try {
            in.transferTo(server.out);
            server.output.close();
          } catch (IOException e) {
            server.close();
          }
        });
    server.in.transferTo(out);
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      // The other end has gone already.
    }
  }

  /** On Java 17 the streams of a socket channel share a lock, so a read would block all writes. */
  private record Duplex(SocketChannel channel) implements ByteChannel {
    @Override
    public int read(ByteBuffer buffer) throws IOException {
      return channel.read(buffer);
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
      return channel.write(buffer);
    }

    @Override
    public boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
