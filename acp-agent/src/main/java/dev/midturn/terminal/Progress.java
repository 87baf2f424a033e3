package dev.midturn.terminal;

import static java.util.Objects.requireNonNull;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.client.Dialect;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What is known of the session at the other end: whether a turn runs, and what waits for it. */
final class Progress {
  private final AgentClient client;
  private final Executor loop;
  private final Runnable turnEnded;

  /** Null until the agent has opened it. */
  private @Nullable SessionId session;

  private List<Pending> queue = List.of();

  /** Whether the agent reports an open turn, which another client may have started. */
  private boolean turnOpen;

  private boolean prompted;
  private boolean compacting;
  private boolean stopping;
  private long startedAt;

  Progress(AgentClient client, Executor loop, Runnable turnEnded) {
    this.client = client;
    this.loop = loop;
    this.turnEnded = turnEnded;
  }

  boolean isOpen() {
    return session != null;
  }

  SessionId session() {
    return requireNonNull(session);
  }

  boolean isRunning() {
    return isOpen() && (prompted || turnOpen);
  }

  boolean isCompacting() {
    return compacting;
  }

  boolean isStopping() {
    return stopping;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  List<Pending> queue() {
    return queue;
  }

  void opened(SessionId id) {
    change(() -> session = id);
    if (!isRunning()) {
      turnEnded.run(); // The last one of its history.
    }
    refreshQueue();
  }

  void prompted(boolean compacts) {
    change(() -> prompted = true);
    compacting = compacts;
  }

  void answered() {
    change(() -> prompted = false);
    refreshQueue();
    if (turnOpen) {
      rejoin();
    }
  }

  void stopped() {
    stopping = isRunning();
  }

  void queueChanged(MidturnInput.QueueUpdate update) {
    queue = Pending.of(update.steering(), update.followUp());
    change(() -> turnOpen = update.turnId() != null);
  }

  /** zcoder's queue does not report changes, so it is asked whenever there may have been one. */
  void refreshQueue() {
    if (isOpen() && client.dialect().equals(Optional.of(Dialect.ZCODER))) {
      client
          .extension(ZcoderInput.class)
          .input(new ZcoderInput.Request(session(), "list", null, null, null, null))
          .thenAcceptAsync(listing -> queue = Pending.of(listing), loop);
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
                queue = Pending.of(now.steering(), now.followUp());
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
