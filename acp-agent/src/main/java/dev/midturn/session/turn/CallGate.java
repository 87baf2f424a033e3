package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Timing;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Jobs;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.state.AgentChanges;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.BackgroundJobs;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.Urgency;
import dev.midturn.session.turn.ToolRunner.Prepared;
import dev.midturn.session.turn.ToolRunner.Ready;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What stands between a prepared call and its work: the user's approval, a snapshot for undo, its
 * own set-up, and the steers that hold it.
 */
public final class CallGate {
  private final Sequencer order;
  private final Journal journal;
  private final Delivery delivery;
  private final Urgency urgency;
  private final AgentChanges files;
  private final Approvals approvals;
  private final BackgroundJobs jobs;
  private final TurnTools tools;

  /** What the latest snapshot has no copy of. */
  private List<Path> uncovered = List.of();

  public CallGate(
      Sequencer order,
      Journal journal,
      Delivery delivery,
      Urgency urgency,
      AgentChanges files,
      Approvals approvals,
      BackgroundJobs jobs,
      TurnTools tools) {
    this.order = order;
    this.journal = journal;
    this.delivery = delivery;
    this.urgency = urgency;
    this.files = files;
    this.approvals = approvals;
    this.jobs = jobs;
    this.tools = tools;
  }

  Prepared prepare(ToolCallId id, Message.Call call, AbortSignal abort) {
    return tools.runner().prepare(id, call, abort);
  }

  /** Runs a call of the model's. Empty if a steer holds it, which also ends any wait (H6). */
  Optional<Entry.Result> runUnlessSteered(Ready call) {
    AbortSignal giveWay = new AbortSignal();
    try (AbortSignal.Registration onAbort = call.abort().onRaise(giveWay::raise);
        AbortSignal.Registration onSteer = urgency.when(Timing.HOLD, giveWay::raise)) {
      Optional<Entry.Result> denial = denial(call, giveWay).or(() -> record(call, giveWay));
      if (denial.isPresent()) {
        return denial;
      }
      tools.runner().setUp(call, uncovered, giveWay);
    } catch (AbortSignal.Aborted e) {
      call.abort().check();
      return Optional.empty();
    }
    return order.call(() -> start(call)) ? Optional.of(work(call)) : Optional.empty();
  }

  /**
   * Runs a {@code !} command of the user's, unless it has been dropped or edited meanwhile (S6).
   */
  Entry.Result claimAndRun(Input command, Ready call) {
    Optional<Entry.Result> denial = denial(call, call.abort()).or(() -> record(call, call.abort()));
    if (denial.isPresent()) {
      return denial.get();
    }
    tools.runner().setUp(call, uncovered, call.abort());
    if (!order.call(() -> !call.abort().isRaised() && delivery.claim(command))) {
      return ToolRunner.notStarted(call.row());
    }
    journal.append(new Event.ToolStarted(call.row()));
    return work(call);
  }

  /** Starts the snapshot of what the calls of a step have left. */
  void endChanges() {
    files.end();
  }

  /**
   * Waits for that snapshot, so that what the user edits during the next response is not taken for
   * the agent's work. A steer that is in a hurry does not wait.
   */
  void awaitSnapshot(boolean steered, AbortSignal abort) {
    if (!steered && !urgency.isAtLeast(Timing.NOW)) {
      files.awaitEnd(abort);
    }
  }

  /** Has the workspace read while the model thinks, so that the first command need not wait. */
  void expectCalls() {
    files.prepare(approvals::allowsChanges);
  }

  /** What the user edits while a question stands is not the agent's work. */
  private Optional<Entry.Result> denial(Ready call, AbortSignal withdrawal) {
    return approvals
        .objection(call.row(), call.effect(), call.action(), files::end, withdrawal)
        .map(objection -> ToolRunner.denied(call.row(), objection));
  }

  /** Has the call's changes recorded. If they cannot be, it runs only with the user's consent. */
  private Optional<Entry.Result> record(Ready call, AbortSignal withdrawal) {
    if (!call.action().mayChangeFiles(call.effect())) {
      return Optional.empty();
    }
    withdrawal.check();
    FileChanges.Coverage coverage = files.begin(call.row().id(), editedFiles(call), withdrawal);
    uncovered = coverage.gaps().all();
    if (coverage.failure() == null) {
      return Optional.empty();
    }
    return approvals
        .objectionToLoss(call.row(), call.effect(), call.action(), withdrawal)
        .map(objection -> ToolRunner.denied(call.row(), objection));
  }

  private static List<Path> editedFiles(Ready call) {
    return call.effect() == Tool.Effect.EDIT
        ? call.row().preview().locations().stream().map(at -> Path.of(at.path())).toList()
        : List.of();
  }

  /** For a side effect, looking for a steer and starting are one transaction (H1). */
  private boolean start(Ready call) {
    call.abort().check();
    Event.ToolStarted started = new Event.ToolStarted(call.row());
    if (call.hasSideEffect()) {
      return journal.commit(
          (tables, batch) -> {
            boolean free = !delivery.isHolding(tables);
            if (free) {
              batch.add(started);
            }
            return free;
          });
    } else if (urgency.isAtLeast(Timing.NOW)) {
      return false;
    }
    journal.append(started);
    return true;
  }

  /** Does the work, and has it make way for the steers that it yields to (H7). */
  private Entry.Result work(Ready call) {
    Tool.Yield yieldsTo = call.action().yieldsTo();
    if (call.effect() == Tool.Effect.EDIT) {
      Entry.Result result = run(call);
      files.end(); // At once, since whatever changes the file later is not this edit.
      return result;
    } else if (yieldsTo == null) {
      return run(call);
    }
    Timing threshold = yieldsTo == Tool.Yield.TO_ANY_STEER ? Timing.AFTER_BATCH : Timing.NOW;
    try (AbortSignal.Registration yielding = urgency.when(threshold, call.action().letGo())) {
      return run(call);
    }
  }

  private Entry.Result run(Ready call) {
    return tools.runner().work(call, job -> adopt(call, job));
  }

  private void adopt(Ready call, Jobs.Continuation job) {
    jobs.expect(call.row().id(), job);
    if (call.action().mayChangeFiles(call.effect())) { // A child records its changes itself.
      files.adopt(job);
    }
  }
}
