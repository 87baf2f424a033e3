package dev.midturn.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The agent: take steers, ask the model, run the tools, take what is next or close. */
final class TurnLoop {
  /** What a turn does first. */
  enum Start {
    ANSWER,
    PURSUE,
    DELIVER,
    COMPACT
  }

  private final Parts session;
  private final StopSwitch stop;
  private final Runnable closed;
  private final Meter meter;
  private final Steps steps;
  private final Compactor compactor;
  private final GoalPursuit goal;

  /** Whether the model owes an answer. */
  private boolean taskOpen;

  /** Whether the last thing in this turn was an answer, which a steer would carry on from. */
  private boolean answered;

  /** Whether steers have been taken since the last response; one-at-a-time means one (D4). */
  private boolean steered;

  /** How the turn ends if nothing more is delivered. */
  private EndReason ending = EndReason.COMPLETED;

  /** {@code closed} runs in the session's order, as the turn closes with nothing left. */
  TurnLoop(Parts session, StopSwitch stop, Runnable closed) throws ModelException {
    this.session = session;
    this.stop = stop;
    this.closed = closed;
    this.meter = new Meter(session.profile(), session.budgets(), this::charge);
    this.compactor = new Compactor(session, meter);
    this.goal = new GoalPursuit(session, meter);
    this.steps = new Steps(session, meter, compactor, goal, stop);
  }

  Spending spending() {
    return meter.spending();
  }

  EndReason run(Start start) throws ModelException {
    if (start == Start.PURSUE) {
      goal.begin();
    }
    taskOpen = start == Start.ANSWER || start == Start.PURSUE;
    boolean compactFirst = start == Start.COMPACT;
    while (true) {
      try {
        Optional<Meter.Spent> spent = meter.spent().or(goal::spent);
        if (spent.isPresent()) {
          return outOfBudget(spent.get());
        } else if (compactFirst || (taskOpen && compactor.isDue())) {
          compactFirst = false;
          compactor.compact(stop.signal());
        } else if (taskOpen) {
          steps.equip();
          takeSteers();
          step();
        } else if (!takeNext()) {
          return ending;
        }
      } catch (AbortSignal.Aborted e) {
        ending = stop.cancellation(); // Unless the backlog delivers something (S3).
        if (!session.order().call(stop::rearm)) {
          return ending;
        }
        session.profile().suspendGoal(Goal.State.PAUSED);
        taskOpen = false;
        answered = false;
      }
    }
  }

  private void takeSteers() {
    if (!steered) {
      List<Entry.Stored> steers = unlessStopped(() -> delivered(session.delivery().takeSteers()));
      steered = !steers.isEmpty();
    }
  }

  private void step() throws ModelException {
    Model.Response response;
    try {
      response = steps.askModel();
    } catch (ModelException e) {
      if (e.kind() == ModelException.Kind.CONTEXT_OVERFLOW && compactor.overflowed()) {
        return; // The same request comes round again, shorter.
      }
      throw e;
    }
    steered = false;
    steps.runCalls(response);
    taskOpen =
        response.finish() != Model.Finish.REFUSAL
            && goal.goesOn(response.message())
            && !steps.isStuck();
    answered = true;
    ending =
        switch (response.finish()) {
          case COMPLETE -> goal.ending();
          case LENGTH -> EndReason.OUTPUT_LIMIT;
          case REFUSAL -> EndReason.REFUSAL;
        };
  }

  /** Starts the next task or runs the next command. False if the turn has closed instead (D7). */
  private boolean takeNext() {
    Delivery.Next next =
        unlessStopped(
            () -> {
              Delivery.Next taken = session.delivery().nextOrClose(answered);
              if (taken instanceof Delivery.Next.Messages messages) {
                delivered(messages.consumed());
              } else if (taken instanceof Delivery.Next.Closed) {
                closed.run();
              }
              return taken;
            });
    if (next instanceof Delivery.Next.Messages messages) {
      taskOpen = true;
      steered = messages.steered();
    } else if (next instanceof Delivery.Next.Command command) {
      answered = false;
      if (steps.runCommand(command.input())) {
        ending = EndReason.COMPLETED;
      }
    }
    return !(next instanceof Delivery.Next.Closed);
  }

  /** A task that finished on its last request has succeeded, if nothing else waits (D8). */
  private EndReason outOfBudget(Meter.Spent spent) {
    boolean finished =
        !taskOpen
            && unlessStopped(
                () -> {
                  boolean drained = session.delivery().closeIfDrained();
                  if (drained) {
                    closed.run();
                  }
                  return drained;
                });
    if (finished) {
      return ending;
    }
    session.profile().suspendGoal(Goal.State.BUDGET_LIMITED);
    session.events().notice(spent.notice());
    return spent.reason();
  }

  /** Nothing is consumed after a cancel, because both happen in the session's order (S1). */
  private <T> T unlessStopped(Supplier<T> change) {
    return session
        .order()
        .call(
            () -> {
              stop.signal().check();
              return change.get();
            });
  }

  @CanIgnoreReturnValue
  private List<Entry.Stored> delivered(List<Entry.Stored> entries) {
    session.history().delivered(entries);
    return entries;
  }

  private void charge(Spending used) {
    session.history().charge(used);
    goal.charge(used);
  }
}
