package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.concurrent.Daemons;
import dev.midturn.front.acp.AcpEndpoint;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The ACP agent on two streams, with a host of its own. */
public final class LocalAgent implements AutoCloseable {
  /** An editor gives an agent two seconds to exit (S8). */
  private static final Duration EXIT_TIMEOUT = Duration.ofMillis(1_700);

  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(1);

  private final SessionHost host;
  private final LineTransport transport;
  private final AcpEndpoint endpoint;
  private final AbortSignal closing = new AbortSignal();
  private volatile CompletableFuture<?> rehearsal = CompletableFuture.completedFuture(null);

  public LocalAgent(Midturn midturn, InputStream in, OutputStream out) {
    this.host = midturn.open();
    this.transport = new LineTransport(in, out);
    this.endpoint = AcpEndpoint.local(transport.connection(), host, Midturn.version());
  }

  /** Has the first turn's code run once while the user types. It does not block. */
  void getReady() {
    rehearsal = Daemons.run("rehearsal", () -> Rehearsal.whileTheUserTypes(host, closing));
  }

  /** Serves until the input ends. */
  public void listen() throws IOException {
    transport.listen();
  }

  /** Answers what was asked, cancels, parks and ends child processes, in time even if one hangs. */
  @Override
  public void close() {
    Daemons.runFor(
        EXIT_TIMEOUT,
        "stopping",
        () -> {
          closing.raise();
          host.stopWaiting();
          endpoint.drain(DRAIN_TIMEOUT);
          host.close();
          endpoint.written().join();
          transport.closeOutput(EXIT_TIMEOUT);
          rehearsal.exceptionally(failure -> null).join(); // It has a folder to remove.
        });
  }
}
