package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Input;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import java.util.ArrayList;
import java.util.List;

/** Gives a result to whatever was started and has none, and never runs it again (S6). */
final class Recovery {
  private static final String INTERRUPTED =
      "was interrupted before its result was saved. It may have had side effects, and it was not run again.";

  private Recovery() {}

  /** Puts a session in order after its last owner, and returns what to tell the user. */
  static List<String> takeOver(Parts session) {
    List<String> reports = settle(session.history(), session.delivery());
    session.history().delivered(session.delivery().begin(null));
    session.profile().suspendGoal(Goal.State.PAUSED);
    return reports;
  }

  /** Returns what to tell the user; nothing, unless a process died or the store failed. */
  static List<String> settle(History history, Delivery delivery) {
    List<String> reports = new ArrayList<>();
    Transcript transcript = history.transcript();
    for (boolean first = true; transcript.firstOpenCall().isPresent(); first = false) {
      Transcript.OpenCall open = transcript.firstOpenCall().orElseThrow();
      // Calls run one at a time, so only the first can have started.
      String text =
          first
              ? "This call " + INTERRUPTED
              : "This call was not run, because the one before it was interrupted.";
      history.append(ToolRow.bare(open.rowId(), open.call()).ending(Entry.Status.CANCELLED, text));
      if (first) {
        reports.add("A call of " + open.call().name() + " " + INTERRUPTED);
      }
    }
    for (Input command : delivery.claimed()) {
      Tool.Preview preview =
          Tool.Preview.titled(Excerpt.firstLine(command.text(), 200), ToolKind.EXECUTE);
      Entry.Result result =
          new Entry.Result(
              ToolRow.shellId(command),
              preview,
              Entry.Status.CANCELLED,
              "This command " + INTERRUPTED,
              null,
              null);
      history.delivered(delivery.settle(command.id(), result).stream().toList());
      reports.add("This command " + INTERRUPTED + "\n" + Markdown.fenced(command.text()));
    }
    return reports;
  }
}
