package dev.midturn.tool;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolKind;
import java.util.List;

/** Lets the model show its plan. It changes nothing but what the editor displays. */
final class UpdatePlanTool implements Tool {
  private static final int MAX_STEPS = 50;
  private static final int MAX_STEP_CHARS = 500;
  private static final Spec SPEC =
      new Spec(
          "update_plan",
          "Show the user your plan for a task of several steps. Send the whole plan each time.",
          """
          {"type":"object","required":["entries"],"properties":{"entries":{"type":"array","items":{
           "type":"object","required":["content","status"],"properties":{
            "content":{"type":"string"},
            "status":{"type":"string","enum":["pending","in_progress","completed"]}}}}}}
          """,
          Effect.READ);

  record Args(List<Step> entries) {
    Args {
      if (entries.size() > MAX_STEPS) {
        throw new IllegalArgumentException("a plan has at most " + MAX_STEPS + " entries");
      }
    }
  }

  record Step(String content, PlanEntry.Status status) {
    Step {
      if (content.isBlank() || content.length() > MAX_STEP_CHARS) {
        throw new IllegalArgumentException("content has 1 to " + MAX_STEP_CHARS + " characters");
      }
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    List<PlanEntry> plan =
        Arguments.read(arguments, Args.class).entries().stream()
            .map(step -> new PlanEntry(step.content(), PlanEntry.Priority.MEDIUM, step.status()))
            .toList();
    return new Action(
        Preview.titled("Update the plan", ToolKind.THINK),
        "updating the plan",
        "",
        context -> new Output("The plan is updated.", false, plan));
  }
}
