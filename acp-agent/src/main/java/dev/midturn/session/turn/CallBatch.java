package dev.midturn.session.turn;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.inbox.Delivery;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.state.History;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.turn.HeldCalls.Held;
import dev.midturn.session.turn.ToolRunner.Prepared;
import dev.midturn.session.turn.ToolRunner.Ready;
import dev.midturn.session.turn.ToolRunner.Rejected;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Runs the calls of one response in order, until a steer holds the rest (H1 to H7). */
public final class CallBatch {
  /** How a batch ended. */
  enum End {
    /** Every call has had its turn. */
    RAN,
    /** Some were held, and the steers are still to be taken. */
    HELD,
    /** Some were held, and the steers have followed their results. */
    STEERED
  }

  private final Sequencer order;
  private final Journal journal;
  private final History history;
  private final Delivery delivery;
  private final CallGate gate;
  private final Compactor compactor;
  private final StopSwitch stop;
  private final BooleanSupplier canAnswer;
  private final HeldCalls heldCalls = new HeldCalls();
  private End end = End.RAN;

  /** {@code canAnswer} says whether the turn's budgets allow another request. */
  public CallBatch(
      Sequencer order,
      Journal journal,
      History history,
      Delivery delivery,
      CallGate gate,
      Compactor compactor,
      StopSwitch stop,
      BooleanSupplier canAnswer) {
    this.order = order;
    this.journal = journal;
    this.history = history;
    this.delivery = delivery;
    this.gate = gate;
    this.compactor = compactor;
    this.stop = stop;
    this.canAnswer = canAnswer;
  }

  void expectCalls() {
    gate.expectCalls();
  }

  /** Gives every call of the response a result, a cancelled one once the step is stopped. */
  End run(Model.Response response) {
    end = End.RAN;
    if (!response.message().calls().isEmpty()) {
      stop.setInTools(true);
      try {
        runOpenCalls(call -> vet(call, response));
      } finally {
        gate.endChanges();
      }
      gate.awaitSnapshot(end != End.RAN, stop.signal());
    }
    stop.signal().check();
    return end;
  }

  /** The task has ended, so its held calls can no longer be released (H5). */
  void lapseHeldCalls() {
    heldCalls.lapse();
  }

  /**
   * A steer has landed between batches, so a release without ids no longer means the held calls
   * (H4).
   */
  void steeredAgain() {
    heldCalls.steeredAgain();
  }

  private static Message.Call vet(Message.Call call, Model.Response response) {
    return response.finish() == Model.Finish.REFUSAL
        ? call.withDefect("The response ended in a refusal, so this call was not run.")
        : GoalPursuit.vet(call, response.message());
  }

  private void runOpenCalls(UnaryOperator<Message.Call> vet) {
    while (history.firstOpenCall().isPresent()) {
      List<History.OpenCall> open = history.openCalls();
      ToolCallId id = open.get(0).rowId();
      Message.Call call = vet.apply(open.get(0).call());
      boolean last = open.size() == 1;
      if (HeldCalls.isRelease(call)) {
        Entry.Result result = compactor.fit(release(id, call), last);
        if (result.status() != Status.HELD || !hold(ToolRow.bare(id, call), held -> result, vet)) {
          history.append(result);
        }
      } else {
        attempt(id, call, row -> hold(row, held -> HeldCalls.result(row, held), vet))
            .ifPresent(result -> history.append(compactor.fit(result, last)));
      }
    }
  }

  /**
   * Runs one call, or returns nothing if {@code hold} has held it. {@code hold} declines when the
   * steer has been dropped meanwhile, and the call is then tried again.
   */
  private Optional<Entry.Result> attempt(
      ToolCallId id, Message.Call call, Predicate<ToolRow> hold) {
    Prepared prepared = gate.prepare(id, call, stop.signal());
    journal.append(new Event.ToolProposed(prepared.row()));
    if (prepared instanceof Rejected rejected) {
      return Optional.of(rejected.result());
    }
    try {
      Optional<Entry.Result> result;
      do {
        result = gate.runUnlessSteered((Ready) prepared);
      } while (result.isEmpty() && !hold.test(prepared.row()));
      return result;
    } catch (AbortSignal.Aborted e) {
      return Optional.of(ToolRunner.notStarted(prepared.row()));
    }
  }

  /** Holds all open calls. False if no steer holds them any longer, or the step is stopped. */
  private boolean hold(
      ToolRow first, Function<Held, Entry.Result> resultOfFirst, UnaryOperator<Message.Call> vet) {
    List<Held> named = new ArrayList<>();
    List<Entry.Result> results = new ArrayList<>();
    for (History.OpenCall open : history.openCalls()) {
      Message.Call call = vet.apply(open.call());
      ToolRow row = named.isEmpty() ? first : gate.prepare(open.rowId(), call, stop.signal()).row();
      Held next = heldCalls.name(call, row);
      results.add(named.isEmpty() ? resultOfFirst.apply(next) : HeldCalls.result(row, next));
      named.add(next);
    }
    boolean deliver = canAnswer.getAsBoolean();
    boolean holding =
        order.call(() -> !stop.signal().isRaised() && delivery.hold(results, deliver));
    if (holding) {
      heldCalls.hold(named);
      end = deliver ? End.STEERED : End.HELD;
    }
    return holding;
  }

  /** Each released call has a row of its own, and all of them share one result (H4). */
  private Entry.Result release(ToolCallId releaseId, Message.Call release) {
    ToolRow row =
        ToolRow.bare(releaseId, release)
            .showing(Tool.Preview.titled("Run the held calls", ToolKind.OTHER));
    List<Held> chosen;
    try {
      chosen = heldCalls.chosenBy(release);
    } catch (ToolException e) {
      journal.append(new Event.ToolProposed(row));
      return row.ending(Status.FAILED, e.getMessage());
    }
    StringJoiner text = new StringJoiner("\n\n");
    List<ContentBlock.Image> images = new ArrayList<>();
    boolean succeeded = true;
    boolean heldAgain = false;
    for (Held held : chosen) {
      Message.Call call = held.call();
      ToolCallId rowId = new ToolCallId(row.id().value() + "_" + chosen.indexOf(held));
      Optional<Entry.Result> ran =
          heldAgain ? Optional.empty() : attempt(rowId, call, shown -> holdAgain(shown, held));
      heldAgain = ran.isEmpty();
      ran.ifPresent(
          result -> {
            heldCalls.remove(held);
            history.append(new Entry.Released(call.name(), call.arguments(), result));
          });
      Entry.Result result = ran.orElse(HeldCalls.result(ToolRow.bare(rowId, call), held));
      text.add(held.label() + ":\n" + result.text());
      images.addAll(requireNonNullElse(result.images(), List.of()));
      succeeded &= result.status() == Status.SUCCEEDED;
    }
    journal.append(new Event.ToolProposed(row));
    Status status = heldAgain ? Status.HELD : succeeded ? Status.SUCCEEDED : Status.FAILED;
    return new Entry.Result(
            row.id(),
            row.preview(),
            status,
            text.toString(),
            null,
            images.isEmpty() ? null : images)
        .shownAs("Each call has a row of its own.");
  }

  private boolean holdAgain(ToolRow row, Held held) {
    boolean holding = order.call(delivery::isHolding);
    if (holding) {
      history.append(new Entry.Released(row.name(), row.arguments(), HeldCalls.result(row, held)));
    }
    return holding;
  }
}
