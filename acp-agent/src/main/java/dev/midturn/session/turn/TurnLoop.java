package dev.midturn.session.turn;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.session.child.Review;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.state.BackgroundJobs;
import dev.midturn.session.state.Sequencer;
import java.util.Optional;
import java.util.function.Supplier;

/** The agent: take steers, ask the model, run the tools, take what is next or close. */
public final class TurnLoop {
  /** What a turn does first. */
  public enum Start {
    ANSWER,
    PURSUE,
    DELIVER,
    COMPACT,
    REVIEW
  }

  /** Where a turn stands between two waits. */
  private enum State {
    /** The user asked for a summary. */
    COMPACTING,
    /** The user asked for a review, which a child does. */
    REVIEWING,
    /** The model owes an answer, and waiting steers join its next request (D1). */
    IN_TASK,
    /** The model owes an answer, and its next request has taken its steers already (D4). */
    STEERED,
    /** The model has ended its task, though a steer would make it go on (D1). */
    ANSWERED,
    /** There is no task to go on with. */
    BETWEEN_TASKS,
    /** Nothing was left to deliver (D7). */
    CLOSED;

    boolean owesAnswer() {
      return this == IN_TASK || this == STEERED || this == REVIEWING;
    }
  }

  /** What a turn waits for. */
  public record Steps(
      ModelStep model,
      CallBatch calls,
      ShellStep shell,
      BackgroundJobs jobs,
      Delegation children,
      Review review) {}

  /** Makes the loop of one turn. */
  @FunctionalInterface
  public interface Factory {
    TurnLoop create(StopSwitch stop) throws ModelException;
  }

  private final Sequencer order;
  private final Delivery delivery;
  private final Steps steps;
  private final Compactor compactor;
  private final GoalPursuit goal;
  private final Pursuit pursuit;
  private final Meter meter;
  private final StopSwitch stop;

  /** How the turn ends if nothing more is delivered. */
  private EndReason ending = EndReason.COMPLETED;

  public TurnLoop(
      Sequencer order,
      Delivery delivery,
      Steps steps,
      Compactor compactor,
      GoalPursuit goal,
      Pursuit pursuit,
      Meter meter,
      StopSwitch stop) {
    this.order = order;
    this.delivery = delivery;
    this.steps = steps;
    this.compactor = compactor;
    this.goal = goal;
    this.pursuit = pursuit;
    this.meter = meter;
    this.stop = stop;
  }

  Spending spending() {
    return meter.spending();
  }

  public EndReason run(Start start) throws ModelException {
    steps.calls().expectCalls();
    try {
      return loop(start);
    } finally {
      steps.jobs().releaseAwaited(stop.signal().isRaised());
      steps.children().stopAll();
    }
  }

  private EndReason loop(Start start) throws ModelException {
    State state = begin(start);
    while (state != State.CLOSED) {
      try {
        Optional<Meter.Spent> spent = meter.spent();
        if (spent.isPresent()) {
          return outOfBudget(state, spent.get());
        }
        state =
            switch (state) {
              case COMPACTING -> compact(State.BETWEEN_TASKS);
              case REVIEWING -> review();
              case IN_TASK -> compactor.isDue() ? compact(state) : step(takeSteers());
              case STEERED -> compactor.isDue() ? compact(state) : step(withNews(state));
              case ANSWERED, BETWEEN_TASKS ->
                  steps.jobs().areAwaited() ? awaitJob(state) : takeNext(state);
              case CLOSED -> state;
            };
      } catch (Meter.OutOfTime e) {
        goal.stopForBudget(e.spent());
        return e.spent().reason();
      } catch (AbortSignal.Aborted e) {
        // An interrupt goes on with the queue, and ends as a cancel only if that proves empty.
        ending = stop.cancellation();
        steps.jobs().releaseAwaited(true);
        if (!order.call(stop::rearm)) {
          return ending;
        }
        steps.children().stopAll();
        goal.pause();
        steps.calls().lapseHeldCalls();
        state = State.BETWEEN_TASKS;
      }
    }
    return ending;
  }

  private State begin(Start start) {
    return switch (start) {
      case ANSWER -> State.IN_TASK;
      case PURSUE -> {
        goal.begin();
        yield State.IN_TASK;
      }
      case DELIVER -> State.BETWEEN_TASKS;
      case COMPACT -> State.COMPACTING;
      case REVIEW -> State.REVIEWING;
    };
  }

  private State compact(State afterwards) throws ModelException {
    compactor.compact(stop.signal());
    return afterwards;
  }

  private State review() throws ModelException {
    stop.setInTools(true);
    steps.review().run(stop.signal());
    return State.BETWEEN_TASKS;
  }

  /** Tells the model what has happened beside the conversation. False if nothing has. */
  @CanIgnoreReturnValue
  private boolean tellNews() {
    boolean ofTools = steps.model().prepare();
    return steps.children().deliverReports() || ofTools;
  }

  private State takeSteers() {
    tellNews();
    return unlessStopped(delivery::takeSteers) ? steered() : State.IN_TASK;
  }

  private State steered() {
    steps.calls().steeredAgain();
    return State.STEERED;
  }

  private State withNews(State state) {
    tellNews();
    return state;
  }

  /** One response, and all of its calls. */
  private State step(State before) throws ModelException {
    Model.Response response;
    try {
      stop.setInTools(false);
      response = steps.model().ask(stop.signal()).orElse(null);
    } catch (ModelException e) {
      if (e.kind() == ModelException.Kind.CONTEXT_OVERFLOW && compactor.overflowed()) {
        return before; // The same request comes round again, shorter.
      }
      throw e;
    }
    if (response == null) {
      return State.IN_TASK; // Cut short for a steer, which comes next.
    }
    CallBatch.End batch = steps.calls().run(response);
    if (batch != CallBatch.End.RAN) {
      return batch == CallBatch.End.STEERED ? State.STEERED : State.IN_TASK;
    }
    boolean goesOn =
        response.finish() != Model.Finish.REFUSAL
            && pursuit.goesOn(response.message())
            && !steps.model().isStuck();
    ending =
        switch (response.finish()) {
          case COMPLETE -> goal.ending();
          case LENGTH -> EndReason.OUTPUT_LIMIT;
          case REFUSAL -> EndReason.REFUSAL;
        };
    return goesOn ? State.IN_TASK : State.ANSWERED;
  }

  /**
   * The task is not done until the model has heard how each child ended (C2), and each command that
   * a steer cut in on (H7).
   */
  private State awaitJob(State before) {
    stop.setInTools(true);
    if (steps.jobs().awaitOne(stop.signal())) {
      return tellNews() ? State.IN_TASK : before;
    }
    return unlessStopped(delivery::takeSteers) ? steered() : before;
  }

  /** Starts the next task, runs the next command, or closes the turn because there is neither. */
  private State takeNext(State before) {
    Delivery.Next next =
        unlessStopped(
            () -> {
              Delivery.Next taken = delivery.nextOrClose(before == State.ANSWERED);
              if (taken instanceof Delivery.Next.Closed) {
                stop.closeAdmission();
              }
              return taken;
            });
    if (next instanceof Delivery.Next.Messages messages && messages.steered()) {
      return steered();
    }
    steps.calls().lapseHeldCalls();
    if (next instanceof Delivery.Next.Messages) {
      return State.IN_TASK;
    } else if (next instanceof Delivery.Next.Command command) {
      stop.setInTools(true);
      if (steps.shell().run(command.input(), stop.signal())) {
        ending = EndReason.COMPLETED;
      }
      return State.BETWEEN_TASKS;
    }
    return State.CLOSED;
  }

  /** A task that finished on its last request has succeeded, if nothing else waits (D8). */
  private EndReason outOfBudget(State state, Meter.Spent spent) {
    if (!state.owesAnswer() && !steps.jobs().areAwaited() && unlessStopped(this::closeIfDrained)) {
      return ending;
    }
    goal.stopForBudget(spent);
    return spent.reason();
  }

  private boolean closeIfDrained() {
    boolean drained = delivery.closeIfDrained();
    if (drained) {
      stop.closeAdmission();
    }
    return drained;
  }

  /** Nothing is consumed after a cancel, because both happen in the session's order (S1). */
  private <T> T unlessStopped(Supplier<T> change) {
    return order.call(
        () -> {
          stop.signal().check();
          return change.get();
        });
  }
}
