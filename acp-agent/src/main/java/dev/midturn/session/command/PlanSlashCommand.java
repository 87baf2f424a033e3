package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Turn;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.turn.TurnLoop;
import java.util.List;

/** {@code /plan}, which turns the policy {@code plan} on or off. It needs an idle session (D10). */
record PlanSlashCommand(Approvals approvals, PromptAnswer answer) {
  Turn run(String arguments, List<ContentBlock> typed) {
    answer.requireIdle();
    if (arguments.equals("off")) {
      approvals.endPlanning();
      return answer.say("The approval policy is `" + Json.nameOf(approvals.policy()) + "`.");
    } else if (approvals.policy() == ApprovalPolicy.NONE) {
      // A server's clients can send this, and must not get past the policy that it has set.
      return answer.say("Planning runs commands, which the approval policy `none` denies.");
    }
    approvals.setPolicy(ApprovalPolicy.PLAN);
    return arguments.isEmpty() && typed.size() == 1
        ? answer.say("Planning: no file is changed until you accept a plan, or send `/plan off`.")
        : answer.start(TurnLoop.Start.ANSWER, new Entry.User(typed, null));
  }
}
