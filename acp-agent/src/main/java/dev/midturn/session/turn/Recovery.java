package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.journal.Journal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.ToolRow;
import dev.midturn.session.rewind.Branches;
import dev.midturn.session.rewind.RewindReport;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Ends whatever was started and has no end, and never runs it again (S6). */
public record Recovery(
    Journal journal,
    History history,
    Delivery delivery,
    SessionSettings settings,
    FileChanges files) {
  private static final String INTERRUPTED =
      "was interrupted before its result was saved. It may have had side effects, and it was not run again.";

  /** Puts a session in order after its last owner, and returns what to tell the user. */
  public List<String> takeOver(Supplier<List<String>> recoverChildren) {
    ResponseStream.shownSoFar(journal)
        .ifPresent(shown -> history.append(new Entry.Fragment(shown)));
    journal
        .snapshot()
        .openQuestion()
        .ifPresent(
            question ->
                journal.append(
                    new Event.PermissionSettled(
                        ((Event.PermissionAsked) question.body()).row().id(), false, false)));
    List<String> reports = settle();
    reports.addAll(recoverChildren.get());
    journal.runningTurn().ifPresent(turn -> end(turn));
    for (TurnId turn : neverStarted()) {
      journal.append(new Event.TurnStarted(turn, settings.modelName()));
      end(turn);
    }
    delivery.begin(null);
    settings.suspendGoal(Goal.State.PAUSED);
    files.recover();
    new Branches(journal.stored())
        .unfinished()
        .map(
            begun -> "Taking files back was interrupted. " + RewindReport.ofUnfinished(begun) + ".")
        .ifPresent(reports::add);
    answerInterruptedCommand();
    journal.save();
    return reports;
  }

  /** Returns what to tell the user; nothing, unless a process died or the store failed. */
  List<String> settle() {
    List<String> reports = new ArrayList<>();
    for (boolean first = true; history.firstOpenCall().isPresent(); first = false) {
      History.OpenCall open = history.firstOpenCall().orElseThrow();
      // Calls run one at a time, so only the first can have started.
      String text =
          first
              ? "This call " + INTERRUPTED
              : "This call was not run, because the one before it was interrupted.";
      history.append(
          shown(ToolRow.bare(open.rowId(), open.call())).ending(Entry.Status.CANCELLED, text));
      if (first) {
        reports.add("A call of " + open.call().name() + " " + INTERRUPTED);
      }
    }
    for (Input command : delivery.claimed()) {
      ToolRow row =
          ToolRow.bare(ToolRow.shellId(command), ToolRow.shellCall(command.text()))
              .showing(
                  Tool.Preview.titled(Excerpt.firstLine(command.text(), 200), ToolKind.EXECUTE));
      delivery.settle(
          command, shown(row).ending(Entry.Status.CANCELLED, "This command " + INTERRUPTED));
      reports.add("This command " + INTERRUPTED + "\n" + Markdown.fenced(command.text()));
    }
    return reports;
  }

  /**
   * The row that clients have been shown for the call in progress. If there is none, they are shown
   * {@code row}.
   */
  private ToolRow shown(ToolRow row) {
    for (Event event : journal.snapshot().stepSoFar()) {
      if (event.body() instanceof Event.ToolProposed proposed) {
        return proposed.row();
      }
    }
    journal.append(new Event.ToolProposed(row));
    return row;
  }

  /** Only an undo is answered later than it is taken, so only that can lack its answer. */
  private void answerInterruptedCommand() {
    if (journal.lastSeq() > 0) {
      journal
          .findLast(Event.PromptTaken.class, any -> true)
          .filter(taken -> !((Event.PromptTaken) taken.body()).opensTurn())
          .filter(
              taken ->
                  journal.stored().findNext(Event.CommandAnswered.class, taken.seq()).isEmpty())
          .map(taken -> ((Event.PromptTaken) taken.body()).turnId())
          .ifPresent(turn -> journal.append(turn, new Event.CommandAnswered(turn)));
    }
  }

  private void end(TurnId turn) {
    delivery.begin(turn);
    journal.append(new Event.TurnEnded(turn, Outcome.of(EndReason.SHUTDOWN)));
  }

  /** The turns that were opened after the last one that started, oldest first. */
  private Deque<TurnId> neverStarted() {
    Deque<TurnId> turns = new ArrayDeque<>();
    if (journal.lastSeq() > 0) {
      TurnId started =
          journal.findLast(Event.TurnStarted.class, any -> true).map(Event::turnId).orElse(null);
      var unused =
          journal.findLast(
              Event.PromptTaken.class,
              prompt -> {
                boolean reached = prompt.turnId().equals(started);
                if (!reached && prompt.opensTurn()) {
                  turns.addFirst(prompt.turnId());
                }
                return reached;
              });
    }
    return turns;
  }
}
