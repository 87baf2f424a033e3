package dev.midturn.session.command;

import dev.midturn.history.Spending;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Preferences;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.state.SessionState;
import java.util.Locale;

/** What {@code /status} says. */
final class StatusReport {
  private StatusReport() {}

  static String of(SessionState session) {
    InputQueue queue = session.inbox().queue();
    Spending total = session.history().spending();
    Preferences preferences = session.settings().preferences();
    String cost = total.cost() == null ? "" : String.format(Locale.ROOT, ", $%.4f", total.cost());
    return "- Model: "
        + session.settings().modelName()
        + "\n- Turn: "
        + (queue.openTurn() == null ? "idle" : "running, " + queue.openTurn())
        + "\n- Usage: "
        + total.requests()
        + " requests, "
        + total.usage().inputTokens()
        + " tokens in, "
        + total.usage().outputTokens()
        + " out"
        + cost
        + "; about "
        + session.history().context().tokens()
        + " tokens in context"
        + "\n- Approval: "
        + Json.nameOf(session.approvals().policy())
        + "\n- Delivery: steers "
        + Json.nameOf(preferences.steering())
        + ", follow-ups "
        + Json.nameOf(preferences.followUp())
        + "\n- Queue: "
        + QueueSlashCommand.describe(queue)
        + session
            .settings()
            .goal()
            .map(goal -> "\n\n" + GoalSlashCommand.describe(goal))
            .orElse("");
  }
}
