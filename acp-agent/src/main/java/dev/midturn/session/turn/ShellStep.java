package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Input;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.turn.ToolRunner.Prepared;
import dev.midturn.session.turn.ToolRunner.Ready;
import dev.midturn.session.turn.ToolRunner.Rejected;

/** Runs a {@code !} command of the user's, at most once (S6). */
public record ShellStep(
    Sequencer order, Journal journal, Delivery delivery, Approvals approvals, CallGate gate) {

  /** False if the command was dropped or edited before it began. */
  boolean run(Input command, AbortSignal abort) {
    Prepared prepared = gate.prepare(ToolRow.shellId(command), approvals.callFor(command), abort);
    journal.append(new Event.ToolProposed(prepared.row()));
    Entry.Result result = resultOf(command, prepared);
    boolean consumed = order.call(() -> settle(command, prepared.row(), result, abort));
    gate.awaitSnapshot(false, abort);
    abort.check();
    return consumed;
  }

  private Entry.Result resultOf(Input command, Prepared prepared) {
    try {
      return prepared instanceof Ready ready
          ? gate.claimAndRun(command, ready)
          : ((Rejected) prepared).result();
    } catch (AbortSignal.Aborted e) {
      return ToolRunner.notStarted(prepared.row());
    } finally {
      gate.endChanges();
    }
  }

  /** A command that was stopped before its claim has not run, and stays in the queue. */
  private boolean settle(Input command, ToolRow row, Entry.Result result, AbortSignal abort) {
    boolean stoppedFirst = abort.isRaised() && delivery.claimed().isEmpty();
    boolean settled = !stoppedFirst && delivery.settle(command, result);
    if (!settled) {
      journal.append(ToolRow.finished(row.name(), row.arguments(), result));
    }
    return settled;
  }
}
