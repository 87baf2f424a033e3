package dev.midturn.session.turn;

import dev.midturn.concurrent.Daemons;
import dev.midturn.concurrent.Guarded;
import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Turn;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.QueueWatch;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.SessionSettings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The life of a session's turns: opening, stopping and answering them. Only {@link #cancel}, {@link
 * #abort} and {@link #close} may be called outside the session's order.
 */
public final class Turns {
  /** A turn that has not answered yet. */
  private static final class Unanswered {
    final Turn turn;
    final StopSwitch stop = new StopSwitch();
    final List<Runnable> afterAnswer = new ArrayList<>();

    Unanswered(Turn turn) {
      this.turn = turn;
    }
  }

  private final Sequencer order;
  private final Journal journal;
  private final Delivery delivery;
  private final QueueWatch watch;
  private final SessionSettings settings;
  private final Recovery recovery;
  private final Reminders reminders;
  private final FileChanges files;
  private final TurnLoop.Factory loops;
  private final Clock clock;
  private final ExecutorService thread = Daemons.serial("turn");
  private volatile @Nullable Unanswered latest;

  /** Set while the store still shows a turn as open because it could not record its end. */
  private volatile @Nullable EndReason unrecordedEnd;

  /** Incomplete while an undo has the session. */
  private volatile CompletableFuture<Void> reservation = CompletableFuture.completedFuture(null);

  private volatile boolean closed;
  private volatile Consumer<EndReason> onStop = reason -> {};

  public Turns(
      Sequencer order,
      Journal journal,
      Delivery delivery,
      QueueWatch watch,
      SessionSettings settings,
      Recovery recovery,
      Reminders reminders,
      FileChanges files,
      TurnLoop.Factory loops,
      Clock clock) {
    this.order = order;
    this.journal = journal;
    this.delivery = delivery;
    this.watch = watch;
    this.settings = settings;
    this.recovery = recovery;
    this.reminders = reminders;
    this.files = files;
    this.loops = loops;
    this.clock = clock;
  }

  /** Tells {@code listener} when a turn stops early, before anybody hears that input is parked. */
  public void whenStopped(Consumer<EndReason> listener) {
    onStop = listener;
  }

  public Optional<TurnId> openTurn() {
    return open().map(it -> it.turn.id());
  }

  public Optional<TurnId> unansweredTurn() {
    return unanswered().map(Turn::id);
  }

  /** Refuses to go on while a turn is open (A6). One that was cancelled is not (S2). */
  public void requireIdle() {
    if (closed) {
      throw new Refusal(Refusal.Reason.UNKNOWN_SESSION, "The session has been closed");
    } else if (open().isPresent()) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "A turn is running. Wait for it, cancel it, or send this as a steer or follow-up");
    } else if (isReserved()) {
      throw new Refusal(Refusal.Reason.TURN_IN_PROGRESS, "An undo is running. Wait for it");
    }
  }

  /**
   * Keeps turns from starting, and the session from being given up, until the result is called.
   * That lets an undo work on files without the session's lock.
   *
   * @return takes a last change, which it makes in the session's order as it frees the session
   */
  public Consumer<Runnable> reserve() {
    requireIdle();
    if (latest != null) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "The last turn is still stopping; try again in a moment");
    }
    CompletableFuture<Void> held = new CompletableFuture<>();
    reservation = held;
    thread.execute(held::join);
    return last ->
        order.run(
            () -> {
              reservation = CompletableFuture.completedFuture(null);
              try {
                last.run();
              } finally {
                held.complete(null);
              }
            });
  }

  public boolean isReserved() {
    return !reservation.isDone();
  }

  /** A turn under a fresh id, which has not been opened. */
  public Turn next() {
    return Turn.next(clock);
  }

  /** Opens a turn in the store through {@code opener}. It runs once the last one has answered. */
  public Turn start(
      TurnLoop.Start start,
      Map<String, String> tags,
      @Nullable String command,
      BiConsumer<Tables, TurnId> opener) {
    requireIdle();
    recordEnd();
    Unanswered next = new Unanswered(next());
    journal.commit(
        (tables, batch) -> {
          opener.accept(tables, next.turn.id());
          batch.add(new Event.PromptTaken(next.turn.id(), true, tags, command));
          batch.onCommit(() -> latest = next);
          return true;
        });
    if (closed) {
      next.stop.stop(EndReason.SHUTDOWN); // close() ran too early to see this turn.
    }
    thread.execute(() -> answer(next, run(next, start)));
    return next.turn;
  }

  /** The latest turn, until it has answered. */
  public Optional<Turn> unanswered() {
    return Optional.ofNullable(latest).map(it -> it.turn);
  }

  /** How a turn has ended, or will. One whose end nobody recorded was shut down. */
  public CompletableFuture<Outcome> outcomeOf(@Nullable TurnId id) {
    return unanswered()
        .filter(turn -> turn.id().equals(id))
        .map(Turn::outcome)
        .orElseGet(
            () ->
                CompletableFuture.completedFuture(
                    journal
                        .findLast(Event.TurnEnded.class, ended -> ended.turnId().equals(id))
                        .map(event -> ((Event.TurnEnded) event.body()).outcome())
                        .orElse(Outcome.of(EndReason.SHUTDOWN))));
  }

  /** Runs {@code action} once no turn is still to answer; now, if none is. */
  public void afterAnswer(Runnable action) {
    Unanswered current = latest;
    if (isReserved()) {
      reservation.thenRun(action);
    } else if (current == null) {
      action.run();
    } else {
      current.afterAnswer.add(action);
    }
  }

  /** Stops the open turn, or only {@code target} if one is named (S1). */
  public void cancel(@Nullable TurnId target) {
    open()
        .filter(it -> target == null || target.equals(it.turn.id()))
        .ifPresent(it -> stop(it, it.stop.cancellation()));
  }

  /** Stops the open turn without waiting for the session's lock. The turn closes itself. */
  public void abort() {
    open().ifPresent(it -> it.stop.stop(it.stop.cancellation()));
  }

  /** Stops the current step; true if the turn goes on with its pending input (S3). */
  public boolean interrupt(boolean continueQueued) {
    Unanswered current = open().orElseThrow(() -> Refusal.notOpen(null));
    if (continueQueued && current.stop.stopped().isEmpty() && delivery.interrupt()) {
      current.stop.interrupt();
      return true;
    }
    stop(current, current.stop.cancellation());
    return false;
  }

  /** Stops the open turn and starts no more. {@code last} runs when all of them have answered. */
  public CompletableFuture<Void> close(Runnable last) {
    closed = true;
    open().ifPresent(it -> it.stop.stop(EndReason.SHUTDOWN));
    // Passing through the session's order puts `last` behind a turn that is just being started.
    return CompletableFuture.runAsync(() -> order.run(() -> {}), thread)
        .thenRunAsync(last, thread)
        .whenComplete((done, failure) -> thread.shutdown());
  }

  public boolean hasUnrecordedEnd() {
    return unrecordedEnd != null;
  }

  /**
   * Records the end of a turn that the store failed to record before, or throws if it still fails.
   */
  public void recordEnd() {
    if (unrecordedEnd != null) {
      delivery.end(unrecordedEnd);
      unrecordedEnd = null;
    }
  }

  private Optional<Unanswered> open() {
    return Optional.ofNullable(latest).filter(it -> it.stop.isOpen());
  }

  private void stop(Unanswered turn, EndReason reason) {
    // The signal goes first and needs no lock: work stops even if the store or a client is stuck.
    EndReason first = turn.stop.stop(reason);
    order.run(() -> closeAdmission(turn, first));
  }

  private void closeAdmission(Unanswered turn, EndReason reason) {
    if (turn.stop.isOpen()) {
      turn.stop.closeAdmission();
      unrecordedEnd = reason;
      try {
        recordEnd();
      } catch (Refusal unavailable) {
        report(unavailable, reason);
      }
      onStop.accept(reason);
    }
  }

  /** Reports that the store has failed, unless the turn's own answer says so already. */
  private void report(Refusal unavailable, EndReason ending) {
    if (ending != EndReason.INTERNAL_ERROR) {
      journal.notice(unavailable.getMessage());
    }
  }

  private Outcome run(Unanswered turn, TurnLoop.Start start) {
    TurnLoop loop = null;
    EndReason reason;
    String error = null;
    try {
      order.run(() -> begin(turn.turn.id()));
      loop = loops.create(turn.stop);
      reason = loop.run(start);
    } catch (ModelException e) {
      reason =
          e.kind() == ModelException.Kind.CONTEXT_OVERFLOW
              ? EndReason.PROMPT_TOO_LONG
              : EndReason.MODEL_ERROR;
      error = e.getMessage();
    } catch (Refusal e) {
      reason = EndReason.INTERNAL_ERROR;
      error = e.getMessage();
    } catch (RuntimeException | Error e) { // Whatever happens, the prompt gets its answer (S7).
      Guarded.log("A turn", e);
      reason = EndReason.INTERNAL_ERROR;
      error =
          e instanceof OutOfMemoryError
              ? "midturn ran out of memory; allow more with -Xmx in MIDTURN_JAVA_OPTS"
              : "Internal error: " + e;
    }
    return new Outcome(reason, error, loop == null ? Spending.NONE : loop.spending());
  }

  private void begin(TurnId id) {
    journal.append(new Event.TurnStarted(id, settings.modelName()));
    reminders.forgetRecovery();
    files.followJobs();
    recovery.settle().forEach(journal::notice);
    settings.modelChange().ifPresent(journal::notice);
    settings.rememberModel();
    delivery.begin(id);
  }

  private void answer(Unanswered turn, Outcome reached) {
    order.run(
        () -> {
          Outcome outcome =
              turn.stop
                  .stopped()
                  .map(reason -> new Outcome(reason, null, reached.spending()))
                  .orElse(reached);
          closeAdmission(turn, outcome.reason());
          watch.publish();
          try {
            settings.suspendGoal(Goal.State.PAUSED);
            if (outcome.reason() != EndReason.COMPLETED) {
              reminders.aboutInput().forEach(journal::notice);
            }
          } catch (Refusal unavailable) {
            report(unavailable, outcome.reason());
          }
          if (latest == turn) {
            latest = null;
          }
          journal.append(new Event.TurnEnded(turn.turn.id(), outcome));
          journal.save();
          turn.turn.outcome().complete(outcome);
          turn.afterAnswer.forEach(Runnable::run);
        });
  }
}
