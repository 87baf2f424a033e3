package dev.midturn.session.command;

import dev.midturn.history.Spending;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Preferences;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionSettings;
import java.util.Locale;

/** What {@code /status} says. */
final class StatusReport {
  private StatusReport() {}

  static String of(
      InputQueue queue, History history, SessionSettings settings, ApprovalPolicy policy) {
    Spending total = history.spending();
    Preferences preferences = settings.preferences();
    String cost = total.cost() == null ? "" : String.format(Locale.ROOT, ", $%.4f", total.cost());
    return "- Model: "
        + settings.modelName()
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
        + history.context().tokens()
        + " tokens in context"
        + "\n- Approval: "
        + Json.nameOf(policy)
        + "\n- Delivery: steers "
        + Json.nameOf(preferences.steering())
        + ", follow-ups "
        + Json.nameOf(preferences.followUp())
        + "\n- Queue: "
        + QueueSlashCommand.describe(queue)
        + settings.goal().map(goal -> "\n\n" + GoalSlashCommand.describe(goal)).orElse("");
  }
}
