package dev.midturn.front.remote.relay;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import dev.midturn.concurrent.SerialQueues;
import dev.midturn.concurrent.Ticker;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.Link;
import dev.midturn.protocol.rpc.Frames;
import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.protocol.rpc.LineWriter;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Passes frames between an editor and a server, over a link that outlives its sockets.
 *
 * <p>One thread keeps the link connected. Another sends the editor's frames, and waits while there
 * is no socket, so that a request that fails meanwhile is known not to have been sent.
 */
public final class Relay {
  /** Keeps the relay from reconnecting in a tight loop to a server that drops every socket. */
  private static final Duration RECONNECT_PAUSE = Duration.ofMillis(10);

  private static final Duration PAUSE_AFTER_GIVING_UP = Duration.ofSeconds(2);
  private static final String UNCERTAIN =
      "This request may or may not have arrived. A running turn goes on while the server does; load the session to rejoin it";

  private final OkHttpClient http;
  private final RemoteServer remote;
  private final RetryPolicy outage;
  private final LineWriter editor;
  private final EditorState state = new EditorState();
  private final SerialQueues fromEditor = new SerialQueues("relay");
  private volatile LinkTraffic current;

  @GuardedBy("this")
  private @Nullable LinkSocket socket;

  /**
   * Completes when there is a socket again, or fails with the reason why there is none. Null unless
   * a frame waits.
   */
  @GuardedBy("this")
  private @Nullable CompletableFuture<LinkTraffic> wanted;

  public Relay(OkHttpClient http, RemoteServer remote, OutputStream out) {
    this.http = http;
    this.remote = remote;
    this.editor = new LineWriter(out);
    this.current = new LinkTraffic(state, editor);
    this.outage = new RetryPolicy(remote.target(), this::timeout);
  }

  public void serve(InputStream in) throws IOException {
    Thread connector = Daemons.start("relay-connector", this::stayConnected);
    try (Ticker heart = new Ticker("relay-heartbeat")) {
      heart.every(Link.HEARTBEAT, () -> current.beat());
      LineTransport.readFrames(
          in, frame -> fromEditor.general().execute(() -> forward(frame)), editor);
    } finally {
      finish(connector);
    }
  }

  private Duration timeout() {
    return current.hasOpenPrompt() ? remote.timeouts().duringTurn() : remote.timeouts().otherwise();
  }

  private void forward(String frame) {
    Envelope envelope = Envelope.of(frame);
    if (state.isRepeatable(envelope)) {
      Envelope keyed = envelope.keyed();
      forward(keyed.frame(), keyed);
    } else {
      current.noteFromEditor(envelope);
      forward(frame, envelope);
    }
  }

  private void forward(String frame, Envelope envelope) {
    try {
      while (!connected().join().send(frame, envelope)) {
        // The link ended just before the frame could leave, so the next link takes it.
      }
    } catch (CompletionException e) {
      if (envelope.isCancel()) {
        state.cancelLater(requireNonNull(envelope.session()));
      } else if (envelope.isRequest() && e.getCause() instanceof RpcException failure) {
        editor.accept(Frames.failure(envelope.id(), failure));
      }
    }
  }

  private synchronized CompletableFuture<LinkTraffic> connected() {
    if (socket != null) {
      return completedFuture(current);
    }
    wanted = new CompletableFuture<>();
    notifyAll();
    return wanted;
  }

  private void stayConnected() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        awaitReasonToConnect();
        try {
          while (true) {
            LinkSocket open = connect();
            use(open);
            open.awaitEnd();
            use(null);
            RetryPolicy.pause(RECONNECT_PAUSE);
          }
        } catch (RetryPolicy.GaveUp e) {
          giveUp(
              e.knowing(UNCERTAIN),
              e.knowing("This request was not sent. A running turn goes on."));
        } catch (RpcException refused) {
          giveUp(refused, refused);
        }
      }
    } catch (InterruptedException closing) {
      // The editor has left.
    }
  }

  private LinkSocket connect() {
    RetryPolicy.Tries tries = outage.begin();
    while (true) {
      try {
        Optional<LinkSocket> open = current.connect(http, remote);
        outage.heard();
        if (open.isPresent()) {
          return open.get();
        }
        LinkTraffic next = new LinkTraffic(state, editor);
        current.handOverTo(next);
        startOver(
            next,
            RpcException.internalError(
                "The connection to the server was lost, and the server has probably restarted. "
                    + UNCERTAIN));
      } catch (IOException e) {
        tries.failed(e);
      }
    }
  }

  /** An editor that has sessions is kept up to date even if it sends nothing. */
  private synchronized void awaitReasonToConnect() throws InterruptedException {
    while (wanted == null) {
      wait(PAUSE_AFTER_GIVING_UP.toMillis());
      if (state.hasSessions()) {
        return;
      }
    }
  }

  private synchronized void use(@Nullable LinkSocket open) {
    socket = open;
    if (open != null && wanted != null) {
      wanted.complete(current);
      wanted = null;
    }
  }

  private void startOver(LinkTraffic next, RpcException failure) {
    LinkTraffic last = current;
    current = next;
    last.end(failure);
  }

  private void giveUp(RpcException forSent, RpcException forUnsent) {
    startOver(new LinkTraffic(state, editor), forSent);
    synchronized (this) {
      if (wanted != null) {
        wanted.completeExceptionally(forUnsent);
        wanted = null;
      }
    }
  }

  /** Passes on what was read, and gives the link up. */
  private void finish(Thread connector) {
    Instant deadline = Instant.now().plus(RemoteServer.EXIT_TIMEOUT);
    fromEditor.drain(RemoteServer.EXIT_TIMEOUT);
    try {
      current.awaitAnswers(deadline);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    connector.interrupt();
    LinkSocket last;
    synchronized (this) {
      last = socket;
    }
    if (last != null) {
      last.finish(RemoteServer.EXIT_TIMEOUT.dividedBy(3));
    }
    RpcException closing = RpcException.internalError("The connection is closing. " + UNCERTAIN);
    // On another thread, because an editor that has stopped reading must not hold up the exit.
    Daemons.runFor(
        RemoteServer.EXIT_TIMEOUT.dividedBy(3), "relay-closing", () -> giveUp(closing, closing));
    fromEditor.close();
    editor.close(RemoteServer.EXIT_TIMEOUT);
  }
}
