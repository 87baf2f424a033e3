package dev.midturn.conformance.network;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;

/** Accepts connections on a free loopback port, and gives each a thread. */
public final class Loopback implements AutoCloseable {

  private final ServerSocket listener =
      Uncheck.get(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();

  private final Set<Socket> silent = ConcurrentHashMap.newKeySet();

  public Loopback(IOConsumer<Socket> handler) {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket socket = listener.accept();
            socket.setTcpNoDelay(true);
            open.add(socket);
            inBackground(
                () -> {
                  try (socket) {
                    handler.accept(socket);
                  } finally {
                    open.remove(socket);
                    silent.remove(socket);
                  }
                });
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** A closed socket is the usual end of such work, so its failure is not reported. */
  public void inBackground(IORunnable work) {
    threads.submit(() -> Uncheck.run(work));
  }

  public boolean silenceAll() {
    return silent.addAll(open);
  }

  public boolean isSilent(Socket socket) {
    return silent.contains(socket);
  }

  public void closeUnlessSilent(Socket socket) throws IOException {
    if (!isSilent(socket)) {
      socket.close();
    }
  }

  public void cutAll() {
    open.forEach(socket -> Uncheck.run(socket::close));
  }

  @Override
  public void close() {
    Uncheck.run(listener::close);
    cutAll();
    threads.shutdownNow();
  }
}
