package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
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
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Ends whatever was started and has no end, and never runs it again (S6). */
public final class Recovery {
  private static final String INTERRUPTED =
      "was interrupted before its result was saved. It may have had side effects, and it was not run again.";

  private Recovery() {}

  /** Puts a session in order after its last owner, and returns what to tell the user. */
  public static List<String> takeOver(SessionState session) {
    Journal journal = session.journal();
    ResponseStream.shownSoFar(journal)
        .ifPresent(shown -> session.history().append(new Entry.Fragment(shown)));
    journal
        .snapshot()
        .openQuestion()
        .ifPresent(
            question ->
                journal.append(
                    new Event.PermissionSettled(
                        ((Event.PermissionAsked) question.body()).row().id(), false, false)));
    List<String> reports = settle(session);
    journal.runningTurn().ifPresent(turn -> end(session, turn));
    for (TurnId turn : neverStarted(journal)) {
      journal.append(new Event.TurnStarted(turn, session.settings().modelName()));
      end(session, turn);
    }
    session.delivery().begin(null);
    session.settings().suspendGoal(Goal.State.PAUSED);
    session.files().recover();
    journal.save();
    return reports;
  }

  /** Returns what to tell the user; nothing, unless a process died or the store failed. */
  static List<String> settle(SessionState session) {
    List<String> reports = new ArrayList<>();
    History history = session.history();
    for (boolean first = true; history.firstOpenCall().isPresent(); first = false) {
      History.OpenCall open = history.firstOpenCall().orElseThrow();
      // Calls run one at a time, so only the first can have started.
      String text =
          first
              ? "This call " + INTERRUPTED
              : "This call was not run, because the one before it was interrupted.";
      history.append(
          shown(session, ToolRow.bare(open.rowId(), open.call()))
              .ending(Entry.Status.CANCELLED, text));
      if (first) {
        reports.add("A call of " + open.call().name() + " " + INTERRUPTED);
      }
    }
    for (Input command : session.delivery().claimed()) {
      ToolRow row =
          ToolRow.bare(ToolRow.shellId(command), ToolRow.shellCall(command.text()))
              .showing(
                  Tool.Preview.titled(Excerpt.firstLine(command.text(), 200), ToolKind.EXECUTE));
      session
          .delivery()
          .settle(
              command,
              shown(session, row).ending(Entry.Status.CANCELLED, "This command " + INTERRUPTED));
      reports.add("This command " + INTERRUPTED + "\n" + Markdown.fenced(command.text()));
    }
    return reports;
  }

  /**
   * The row that clients have been shown for the call in progress. If there is none, they are shown
   * {@code row}.
   */
  private static ToolRow shown(SessionState session, ToolRow row) {
    for (Event event : session.journal().snapshot().stepSoFar()) {
      if (event.body() instanceof Event.ToolProposed proposed) {
        return proposed.row();
      }
    }
    session.journal().append(new Event.ToolProposed(row));
    return row;
  }

  private static void end(SessionState session, TurnId turn) {
    session.delivery().begin(turn);
    session.journal().append(new Event.TurnEnded(turn, Outcome.of(EndReason.SHUTDOWN)));
  }

  /** The turns that were opened after the last one that started, oldest first. */
  private static Deque<TurnId> neverStarted(Journal journal) {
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
