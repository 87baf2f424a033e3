package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.Rule.D9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;

/** Input during the verification of a goal: rule D9. */
final class GoalScenarios {
  private GoalScenarios() {}

  @Checks(D9)
  static void aSteerDuringVerificationVoidsTheVerdict(Trial t, QueueInbox inbox) {
    Exchange verification = claimCompletion(t, beginGoal(t));
    Input input = inbox.steer("S1");
    verification.stream("checking");
    assertThat(inbox.status(input)).isEqualTo(Fate.ACCEPTED);
    accept(verification);

    Exchange work = t.next();
    assertThat(work.request().last().text()).isEqualTo("S1");
    Exchange again = claimCompletion(t, work);
    assertThat(again.request().allText()).as("what the verifier is shown").contains("S1");
    accept(again);
    assertThat(t.turn().stopReason()).isEqualTo("end_turn");
  }

  @Checks(D9)
  static void aFollowUpDuringVerificationRunsAfterTheVerdict(Trial t, QueueInbox inbox) {
    Exchange verification = claimCompletion(t, beginGoal(t));
    inbox.followUp("F1");
    accept(verification);

    Exchange task = t.next();
    assertThat(task.request().last().text()).isEqualTo("F1");
    // An ordinary task: were the goal still open, plain text would not end the turn.
    t.finish(task);
  }

  private static Exchange beginGoal(Trial t) {
    Exchange first = t.begin("/goal make it work");
    t.require(first.request().tools().containsKey("finish"), "/goal is only text");
    return first;
  }

  private static Exchange claimCompletion(Trial t, Exchange work) {
    work.call(ToolUse.of("finish", "status", "complete", "summary", "it works"));
    Exchange verification = t.next();
    assertThat(verification.request().tools()).containsKey("verify_goal");
    return verification;
  }

  private static void accept(Exchange verification) {
    verification.call(ToolUse.of("verify_goal", "verdict", "accept", "reason", "checked"));
  }
}
