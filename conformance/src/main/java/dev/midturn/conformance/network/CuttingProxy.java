package dev.midturn.conformance.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Log;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** A loopback proxy that cuts connections where a test says. */
public final class CuttingProxy implements AutoCloseable {
  /** Bytes on their way. {@code request} is the first line of the connection's latest request. */
  public record Passing(String request, boolean isReply, int length) {}

  /** Where bytes were cut. */
  public final Log<Passing> cuts = new Log<>();

  /** The first line of each request that a client began to send. */
  public final Log<String> requests = new Log<>();

  private final Loopback listener;
  private volatile Function<Passing, OptionalInt> knife = passing -> OptionalInt.empty();

  public CuttingProxy(int serverPort) {
    listener = new Loopback(client -> connect(client, serverPort));
  }

  public int port() {
    return listener.port();
  }

  /** {@code rule} says how many of the bytes get through before the cut; nothing for no cut. */
  public void cutBy(Function<Passing, OptionalInt> rule) {
    knife = rule;
  }

  /** Cuts the next request that starts so, or its reply, before the first byte. */
  public void cutOnce(String request, boolean reply) {
    AtomicBoolean done = new AtomicBoolean();
    cutBy(
        it ->
            it.request().startsWith(request) && it.isReply() == reply && !done.getAndSet(true)
                ? OptionalInt.of(0)
                : OptionalInt.empty());
  }

  /** Cuts about one in three transfers at a seeded offset, {@code count} times in all. */
  public void cutAtRandom(long seed, int count) {
    Random random = new Random(seed);
    cutBy(
        it ->
            cuts.size() < count && random.nextInt(3) == 0
                ? OptionalInt.of(random.nextInt(it.length()))
                : OptionalInt.empty());
  }

  public void cutAll() {
    listener.cutAll();
  }

  /**
   * The connections that are open now pass nothing from here on, and neither end is told. False if
   * there are none.
   */
  @CanIgnoreReturnValue
  public boolean silenceAll() {
    return listener.silenceAll();
  }

  private void connect(Socket client, int serverPort) throws IOException {
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      server.setTcpNoDelay(true);
      AtomicReference<String> request = new AtomicReference<>("");
      listener.inBackground(
          () -> {
            try (Closeable end = () -> listener.closeUnlessSilent(client)) {
              pump(server, client, request, true, client);
            }
          });
      pump(client, server, request, false, client);
    }
  }

  private void pump(
      Socket from, Socket to, AtomicReference<String> request, boolean isReply, Socket client)
      throws IOException {
    byte[] buffer = new byte[8_192];
    for (int length = from.getInputStream().read(buffer);
        length > 0;
        length = from.getInputStream().read(buffer)) {
      if (listener.isSilent(client)) {
        continue;
      }
      String line = new String(buffer, 0, length, UTF_8).lines().findFirst().orElse("");
      if (!isReply && line.matches("(GET|POST) /.*")) {
        request.set(line);
        requests.add(line);
      }
      OptionalInt kept = decide(new Passing(requireNonNull(request.get()), isReply, length));
      to.getOutputStream().write(buffer, 0, kept.orElse(length));
      if (kept.isPresent()) {
        return;
      }
    }
  }

  private synchronized OptionalInt decide(Passing passing) {
    OptionalInt kept = knife.apply(passing);
    kept.ifPresent(offset -> cuts.add(passing));
    return kept;
  }

  @Override
  public void close() {
    listener.close();
  }
}
