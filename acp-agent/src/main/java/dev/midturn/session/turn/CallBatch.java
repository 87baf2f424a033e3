package dev.midturn.session.turn;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.inbox.Timing;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionState;
import dev.midturn.session.state.Urgency;
import dev.midturn.session.turn.ToolRunner.Prepared;
import dev.midturn.session.turn.ToolRunner.Ready;
import dev.midturn.session.turn.ToolRunner.Rejected;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Runs the calls of one response in order, until a steer holds the rest (H1 to H7). */
final class CallBatch {
  /** How a batch ended. */
  enum End {
    /** Every call has had its turn. */
    RAN,
    /** Some were held, and the steers are still to be taken. */
    HELD,
    /** Some were held, and the steers have followed their results. */
    STEERED
  }

  private final SessionState session;
  private final ToolRunner tools;
  private final HeldCalls held;
  private final Compactor compactor;
  private final BooleanSupplier canAnswer;
  private final AbortSignal abort;
  private End end = End.RAN;

  /** {@code canAnswer} says whether the turn's budgets allow another request. */
  CallBatch(
      SessionState session,
      ToolRunner tools,
      HeldCalls held,
      Compactor compactor,
      BooleanSupplier canAnswer,
      AbortSignal abort) {
    this.session = session;
    this.tools = tools;
    this.held = held;
    this.compactor = compactor;
    this.canAnswer = canAnswer;
    this.abort = abort;
  }

  /** Gives every open call a result, a cancelled one once the step is stopped. */
  End run(UnaryOperator<Message.Call> vet) {
    while (session.history().firstOpenCall().isPresent()) {
      List<History.OpenCall> open = session.history().openCalls();
      ToolCallId id = open.get(0).rowId();
      Message.Call call = vet.apply(open.get(0).call());
      boolean last = open.size() == 1;
      if (HeldCalls.isRelease(call)) {
        Entry.Result result = compactor.fit(release(id, call), last);
        if (result.status() != Status.HELD || !hold(unusedId -> result, vet)) {
          session.history().append(result);
        }
      } else {
        attempt(id, call, row -> hold(heldId -> HeldCalls.result(row, heldId), vet))
            .ifPresent(result -> session.history().append(compactor.fit(result, last)));
      }
    }
    return end;
  }

  /** Runs one call. Nothing if {@code hold} has held it instead, which it may still decline to. */
  private Optional<Entry.Result> attempt(
      ToolCallId id, Message.Call call, Predicate<ToolRow> hold) {
    Prepared prepared = tools.prepare(id, call, abort);
    session.journal().append(new Event.ToolProposed(prepared.row()));
    if (prepared instanceof Rejected rejected) {
      return Optional.of(rejected.result());
    }
    try {
      Optional<Entry.Result> result;
      do {
        result = runUnlessSteered((Ready) prepared);
      } while (result.isEmpty() && !hold.test(prepared.row()));
      return result;
    } catch (AbortSignal.Aborted e) {
      return Optional.of(ToolRunner.notStarted(prepared.row()));
    }
  }

  /** A holding steer also ends the wait for the user's answer, or for a snapshot (H6). */
  private Optional<Entry.Result> runUnlessSteered(Ready call) {
    Urgency urgency = session.watch().urgency();
    AbortSignal giveWay = new AbortSignal();
    try (AbortSignal.Registration onAbort = abort.onRaise(giveWay::raise);
        AbortSignal.Registration onSteer = urgency.when(Timing.HOLD, giveWay::raise)) {
      Optional<Entry.Result> denial = tools.denial(call, giveWay);
      if (denial.isPresent()) {
        return denial;
      } else if (call.hasSideEffect()) {
        giveWay.check();
        session.files().begin(call.row().id(), giveWay);
      }
    } catch (AbortSignal.Aborted e) {
      abort.check();
      return Optional.empty();
    }
    return start(call) ? Optional.of(work(session, tools, call)) : Optional.empty();
  }

  /** For a side effect, looking for a steer and starting are one transaction (H1). */
  private boolean start(Ready call) {
    Event.ToolStarted started = new Event.ToolStarted(call.row());
    return session
        .order()
        .call(
            () -> {
              abort.check();
              if (call.hasSideEffect()) {
                return session
                    .journal()
                    .commit(
                        (tables, batch) -> {
                          boolean free = !session.delivery().isHolding(tables);
                          if (free) {
                            batch.add(started);
                          }
                          return free;
                        });
              } else if (session.watch().urgency().isAtLeast(Timing.NOW)) {
                return false;
              }
              session.journal().append(started);
              return true;
            });
  }

  /** Does the work, and has it make way for the steers that it yields to (H7). */
  static Entry.Result work(SessionState session, ToolRunner tools, Ready call) {
    Tool.Yield yieldsTo = call.action().yieldsTo();
    if (yieldsTo == null) {
      return tools.work(call);
    }
    Timing threshold = yieldsTo == Tool.Yield.TO_ANY_STEER ? Timing.AFTER_BATCH : Timing.NOW;
    try (AbortSignal.Registration yielding =
        session.watch().urgency().when(threshold, call.action().letGo())) {
      return tools.work(call);
    }
  }

  /** Holds all open calls. False if no steer holds them any longer, or the step is stopped. */
  private boolean hold(
      Function<String, Entry.Result> resultOfFirst, UnaryOperator<Message.Call> vet) {
    List<History.OpenCall> open = session.history().openCalls();
    Map<String, Message.Call> named =
        held.name(open.stream().map(call -> vet.apply(call.call())).toList());
    List<Entry.Result> results = new ArrayList<>();
    named.forEach(
        (id, call) ->
            results.add(
                results.isEmpty()
                    ? resultOfFirst.apply(id)
                    : HeldCalls.result(
                        tools.prepare(open.get(results.size()).rowId(), call, abort).row(), id)));
    boolean deliver = canAnswer.getAsBoolean();
    boolean holding =
        session.order().call(() -> !abort.isRaised() && session.delivery().hold(results, deliver));
    if (holding) {
      held.hold(named);
      end = deliver ? End.STEERED : End.HELD;
    }
    return holding;
  }

  /** Each released call has a row of its own, and all of them share one result (H4). */
  private Entry.Result release(ToolCallId releaseId, Message.Call release) {
    ToolRow row =
        ToolRow.bare(releaseId, release)
            .showing(Tool.Preview.titled("Run the held calls", ToolKind.OTHER));
    List<String> ids;
    try {
      ids = held.chosenBy(release);
    } catch (ToolException e) {
      session.journal().append(new Event.ToolProposed(row));
      return row.ending(Status.FAILED, e.getMessage());
    }
    StringJoiner text = new StringJoiner("\n\n");
    List<ContentBlock.Image> images = new ArrayList<>();
    boolean succeeded = true;
    boolean heldAgain = false;
    for (String id : ids) {
      Message.Call call = held.get(id);
      ToolCallId rowId = new ToolCallId(row.id().value() + "_" + ids.indexOf(id));
      Optional<Entry.Result> ran =
          heldAgain ? Optional.empty() : attempt(rowId, call, shown -> holdAgain(shown, id));
      heldAgain = ran.isEmpty();
      ran.ifPresent(
          result -> {
            held.remove(id);
            session.history().append(new Entry.Released(call.name(), call.arguments(), result));
          });
      Entry.Result result = ran.orElse(HeldCalls.result(ToolRow.bare(rowId, call), id));
      text.add(call.name() + " (id " + Json.write(id) + "):\n" + result.text());
      images.addAll(requireNonNullElse(result.images(), List.of()));
      succeeded &= result.status() == Status.SUCCEEDED;
    }
    session.journal().append(new Event.ToolProposed(row));
    Status status = heldAgain ? Status.HELD : succeeded ? Status.SUCCEEDED : Status.FAILED;
    return new Entry.Result(
        row.id(), row.preview(), status, text.toString(), null, images.isEmpty() ? null : images);
  }

  private boolean holdAgain(ToolRow row, String id) {
    boolean holding = session.order().call(session.inbox()::queue).hasSteer(Timing.HOLD);
    if (holding) {
      session
          .history()
          .append(new Entry.Released(row.name(), row.arguments(), HeldCalls.result(row, id)));
    }
    return holding;
  }
}
