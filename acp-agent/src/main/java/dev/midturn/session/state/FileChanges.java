package dev.midturn.session.state;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Takes a snapshot of the workspace on either side of calls that may change it, and puts both in
 * the journal. What changes between two such spans is somebody else's doing.
 */
public final class FileChanges {
  /** A workspace that cannot be recorded should not slow every step by trying. */
  private static final int MAX_FAILURES = 2;

  private final Checkpoints checkpoints;
  private final Journal journal;
  private final Sequencer order;
  private final AbortSignal closing = new AbortSignal();
  private final AtomicInteger failures = new AtomicInteger();
  private volatile @Nullable CompletableFuture<?> first;

  /** These two change only in the session's order. */
  private boolean open;

  private @Nullable CompletableFuture<Event.ChangesEnded> ending;

  public FileChanges(Checkpoints checkpoints, Journal journal, Sequencer order) {
    this.checkpoints = checkpoints;
    this.journal = journal;
    this.order = order;
  }

  public Checkpoints checkpoints() {
    return checkpoints;
  }

  /** Starts a workspace's first snapshot, which reads every file, before anybody waits for it. */
  public void prepare() {
    if (first == null) {
      first = snapshotInBackground(closing);
    }
  }

  /** Opens a span for {@code call}, unless one is open. */
  public void begin(ToolCallId call, AbortSignal abort) {
    first = requireNonNullElse(first, CompletableFuture.completedFuture(null));
    if (order.call(() -> open)) {
      return;
    }
    awaitEnd(abort);
    String snapshot = null;
    try {
      snapshot = snapshot(abort);
    } catch (Checkpoints.Unavailable e) {
      journal.notice("`/undo` cannot cover the next changes to files: " + e.getMessage() + ".");
    }
    Event.ChangesBegun begun = new Event.ChangesBegun(call, snapshot);
    order.run(
        () -> {
          journal.append(begun);
          open = true;
        });
  }

  /** Starts closing the span, if one is open. It does not block. */
  public void end() {
    order.run(
        () -> {
          if (open) {
            open = false;
            ending = snapshotInBackground(new AbortSignal());
            ending.thenRun(() -> order.run(this::recordEnd));
          }
        });
  }

  /** Waits until the last span is closed in the journal. */
  public void awaitEnd(AbortSignal abort) {
    CompletableFuture<Event.ChangesEnded> awaited =
        order.call(() -> Optional.ofNullable(ending)).orElse(null);
    if (awaited != null) {
      var unused = abort.await(awaited);
      order.run(this::recordEnd);
    }
  }

  /** Closes the span that a killed process left open. */
  public void recover() {
    Optional<Event> begun =
        journal.lastSeq() == 0
            ? Optional.empty()
            : journal.findLast(Event.ChangesBegun.class, any -> true);
    if (begun.isPresent()
        && journal.stored().findNext(Event.ChangesEnded.class, begun.get().seq()).isEmpty()) {
      open = true;
      end();
    }
  }

  public void close() {
    closing.raise();
    Optional.ofNullable(first).ifPresent(CompletableFuture::join);
    awaitEnd(new AbortSignal());
  }

  private void recordEnd() {
    if (ending != null && ending.isDone()) {
      journal.append(ending.join());
      journal.save();
      ending = null;
    }
  }

  private CompletableFuture<Event.ChangesEnded> snapshotInBackground(AbortSignal abort) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return new Event.ChangesEnded(snapshot(abort));
          } catch (Checkpoints.Unavailable | AbortSignal.Aborted e) {
            return new Event.ChangesEnded(null);
          }
        },
        work -> Daemons.start("checkpoint", work));
  }

  private @Nullable String snapshot(AbortSignal abort) throws Checkpoints.Unavailable {
    if (failures.get() >= MAX_FAILURES) {
      return null;
    }
    try {
      String snapshot = checkpoints.snapshot(abort);
      failures.set(0);
      return snapshot;
    } catch (Checkpoints.Unavailable e) {
      failures.incrementAndGet();
      throw e;
    }
  }
}
