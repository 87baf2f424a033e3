package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Dialect;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What is known of the session at the other end: whether a turn runs, and what waits for it. */
public final class TurnTracker {
  private final AgentClient client;
  private final Executor loop;
  private final Runnable turnEnded;

  /** Null until the agent has opened it. */
  private @Nullable SessionId session;

  private PendingQueue queue = PendingQueue.EMPTY;

  /** Whether the agent reports an open turn, which another client may have started. */
  private boolean turnOpen;

  private boolean prompted;
  private boolean compacting;
  private boolean stopping;
  private long startedAt;

  public TurnTracker(AgentClient client, Executor loop, Runnable turnEnded) {
    this.client = client;
    this.loop = loop;
    this.turnEnded = turnEnded;
  }

  public boolean isOpen() {
    return session != null;
  }

  public SessionId session() {
    return requireNonNull(session);
  }

  public boolean isRunning() {
    return isOpen() && (prompted || turnOpen);
  }

  public void requireIdle() throws NotSent {
    if (isRunning()) {
      throw new NotSent("a turn is running. Wait for it, or stop it with Ctrl+C.");
    }
  }

  public boolean isCompacting() {
    return compacting;
  }

  public boolean isStopping() {
    return stopping;
  }

  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  public PendingQueue queue() {
    return queue;
  }

  /** Forgets the session, because another one is being opened. */
  void left() {
    change(
        () -> {
          session = null;
          turnOpen = false;
        });
    queue = PendingQueue.EMPTY;
  }

  void opened(SessionId id) {
    change(() -> session = id);
    if (!isRunning()) {
      turnEnded.run(); // Closes the last turn of the replayed history.
    }
    refreshQueue();
  }

  public void prompted(boolean compacts) {
    change(() -> prompted = true);
    compacting = compacts;
  }

  public void answered() {
    change(() -> prompted = false);
    refreshQueue();
    if (turnOpen) {
      rejoin();
    }
  }

  public void stopped() {
    stopping = isRunning();
  }

  void listed(MidturnInput.Queue now) {
    queue = new PendingQueue(QueuedInput.of(now.steering(), now.followUp()));
  }

  public void queueChanged(MidturnInput.QueueUpdate update) {
    queue = new PendingQueue(QueuedInput.of(update.steering(), update.followUp()));
    change(() -> turnOpen = update.turnId() != null);
  }

  /** zcoder's queue does not report changes, so it is asked whenever there may have been one. */
  public void refreshQueue() {
    if (isOpen() && client.dialect().equals(Optional.of(Dialect.ZCODER))) {
      client
          .extension(ZcoderInput.class)
          .input(new ZcoderInput.Request(session(), "list", null, null, null, null))
          .thenAcceptAsync(listing -> queue = new PendingQueue(QueuedInput.of(listing)), loop);
    }
  }

  /** A prompt also fails when a relay's socket drops. Any request makes it join the turn again. */
  private void rejoin() {
    client
        .extension(MidturnInput.class)
        .list(new SessionRef(session()))
        .whenCompleteAsync(
            (now, failure) -> {
              if (failure == null) {
                listed(now);
              }
              change(() -> turnOpen = failure == null && now.turnId() != null);
            },
            loop);
  }

  /** Makes a change that may start or end the running turn. */
  private void change(Runnable change) {
    boolean was = isRunning();
    change.run();
    if (!was && isRunning()) {
      startedAt = System.nanoTime();
    } else if (was && !isRunning()) {
      stopping = false;
      compacting = false;
      turnEnded.run();
    }
  }
}
