package dev.midturn.session.turn;

import static java.util.Objects.requireNonNull;

import dev.midturn.concurrent.Daemons;
import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Tables;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import dev.midturn.session.state.SessionState;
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
 * The life of a session's turns: opening, stopping and answering them. Only {@link #cancel} and
 * {@link #close} may be called outside the session's order.
 */
public final class Turns {
  /** A turn that has not answered yet. It is open until it is cancelled or finds nothing left. */
  private static final class Unanswered {
    final Turn turn;
    final StopSwitch stop = new StopSwitch();
    final QueuedPrompts queuedPrompts = new QueuedPrompts();
    final List<Runnable> afterAnswer = new ArrayList<>();
    volatile boolean open = true;

    Unanswered(Turn turn) {
      this.turn = turn;
    }
  }

  private final SessionState session;
  private final Reminders reminders;
  private final ExecutorService thread = Daemons.serial("turn");
  private volatile @Nullable Unanswered latest;

  /** Set while the store still shows a turn as open because it could not record its end. */
  private volatile @Nullable EndReason unrecordedEnd;

  private volatile boolean closed;
  private volatile Consumer<EndReason> onStop = reason -> {};

  public Turns(SessionState session, Reminders reminders) {
    this.session = session;
    this.reminders = reminders;
  }

  /** Tells {@code listener} when a turn stops early, before anybody hears that input is parked. */
  public void whenStopped(Consumer<EndReason> listener) {
    onStop = listener;
  }

  public Optional<TurnId> openTurn() {
    return open().map(it -> it.turn.id());
  }

  public Optional<TurnId> unansweredTurn() {
    return Optional.ofNullable(latest).map(it -> it.turn.id());
  }

  /** Refuses to go on while a turn is open (A6). One that was cancelled is not (S2). */
  public void requireIdle() {
    if (closed) {
      throw new Refusal(Refusal.Reason.UNKNOWN_SESSION, "The session has been closed");
    } else if (open().isPresent()) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "A turn is running. Wait for it, cancel it, or send this as a steer or follow-up");
    }
  }

  /** Opens a turn in the store through {@code opener}. It runs once the last one has answered. */
  public Turn start(
      TurnLoop.Start start,
      Map<String, String> tags,
      @Nullable String command,
      BiConsumer<Tables, TurnId> opener) {
    requireIdle();
    recordEnd();
    Unanswered next = new Unanswered(Turn.next(session.clock()));
    session
        .journal()
        .commit(
            (tables, batch) -> {
              opener.accept(tables, next.turn.id());
              batch.add(new Event.PromptTaken(next.turn.id(), true, tags, command));
              batch.onCommit(() -> latest = next);
              return true;
            });
    if (closed) {
      next.stop.stop(EndReason.SHUTDOWN); // close() came too early to see it.
    }
    thread.execute(() -> answer(next, run(next, start)));
    return next.turn;
  }

  /** The outcome of an accepted prompt that was queued as input (A6). */
  public Turn follow(Input input) {
    Unanswered current = requireNonNull(latest);
    return new Turn(current.turn.id(), current.queuedPrompts.add(input.id(), session.journal()));
  }

  /** Runs {@code action} once no turn is still to answer; now, if none is. */
  public void afterAnswer(Runnable action) {
    Unanswered current = latest;
    if (current == null) {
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

  /** Stops the current step; true if the turn goes on with its pending input (S3). */
  public boolean interrupt(boolean continueQueued) {
    Unanswered current = open().orElseThrow(() -> Refusal.notOpen(null));
    if (continueQueued && current.stop.stopped().isEmpty() && session.delivery().interrupt()) {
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
    return CompletableFuture.runAsync(() -> session.order().run(() -> {}), thread)
        .thenRunAsync(last, thread)
        .whenComplete((done, failure) -> thread.shutdown());
  }

  public boolean hasUnrecordedEnd() {
    return unrecordedEnd != null;
  }

  /** Makes up for an end that the store could not record, or throws if it still cannot. */
  public void recordEnd() {
    if (unrecordedEnd != null) {
      session.delivery().end(unrecordedEnd);
      unrecordedEnd = null;
    }
  }

  private Optional<Unanswered> open() {
    return Optional.ofNullable(latest).filter(it -> it.open);
  }

  private void stop(Unanswered turn, EndReason reason) {
    // The signal goes first and needs no lock: work stops even if the store or a client is stuck.
    EndReason first = turn.stop.stop(reason);
    session.order().run(() -> closeAdmission(turn, first));
  }

  private void closeAdmission(Unanswered turn, EndReason reason) {
    if (turn.open) {
      turn.open = false;
      unrecordedEnd = reason;
      try {
        recordEnd();
      } catch (Refusal unavailable) {
        report(unavailable, reason);
      }
      onStop.accept(reason);
    }
  }

  /** A turn that has failed on the store already says so in its answer. */
  private void report(Refusal unavailable, EndReason ending) {
    if (ending != EndReason.INTERNAL_ERROR) {
      session.journal().notice(unavailable.getMessage());
    }
  }

  private Outcome run(Unanswered turn, TurnLoop.Start start) {
    TurnLoop loop = null;
    EndReason reason;
    String error = null;
    try {
      session.order().run(() -> begin(turn.turn.id()));
      loop = new TurnLoop(session, turn.stop, () -> turn.open = false);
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
      System.getLogger(Session.class.getName()).log(System.Logger.Level.ERROR, "A turn failed", e);
      reason = EndReason.INTERNAL_ERROR;
      error =
          e instanceof OutOfMemoryError
              ? "midturn ran out of memory; allow more with -Xmx in MIDTURN_JAVA_OPTS"
              : "Internal error: " + e;
    }
    return new Outcome(reason, error, loop == null ? Spending.NONE : loop.spending());
  }

  private void begin(TurnId id) {
    session.journal().append(new Event.TurnStarted(id, session.settings().modelName()));
    reminders.forgetRecovery();
    Recovery.settle(session).forEach(session.journal()::notice);
    session.settings().modelChange().ifPresent(session.journal()::notice);
    session.settings().rememberModel();
    session.delivery().begin(id);
  }

  private void answer(Unanswered turn, Outcome reached) {
    session
        .order()
        .run(
            () -> {
              Outcome outcome =
                  turn.stop
                      .stopped()
                      .map(reason -> new Outcome(reason, null, reached.spending()))
                      .orElse(reached);
              closeAdmission(turn, outcome.reason());
              session.watch().publish();
              try {
                session.settings().suspendGoal(Goal.State.PAUSED);
                if (outcome.reason() != EndReason.COMPLETED) {
                  reminders.aboutInput().forEach(session.journal()::notice);
                }
              } catch (Refusal unavailable) {
                report(unavailable, outcome.reason());
              }
              if (latest == turn) {
                latest = null;
              }
              session.journal().append(new Event.TurnEnded(turn.turn.id(), outcome));
              session.journal().save();
              turn.queuedPrompts.answer(outcome);
              turn.turn.outcome().complete(outcome);
              turn.afterAnswer.forEach(Runnable::run);
            });
  }
}
