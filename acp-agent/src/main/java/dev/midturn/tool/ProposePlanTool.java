package dev.midturn.tool;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Offers to carry a plan out. The offer is the call's permission question, so a steer withdraws it.
 * The tool is always listed, because planning can begin in the middle of a turn.
 */
record ProposePlanTool(BooleanSupplier planning) implements Tool {
  private static final Spec SPEC =
      new Spec(
          "propose_plan",
          "Only while planning: show your plan, in Markdown, and ask to carry it out.",
          """
          {"type":"object","required":["plan"],"properties":{"plan":{"type":"string"}}}
          """,
          Effect.READ);

  record Args(String plan) {
    Args {
      if (plan.isBlank() || plan.length() > OutputLimit.CHARS) {
        throw new IllegalArgumentException("plan has 1 to " + OutputLimit.CHARS + " characters");
      }
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    String plan = Arguments.read(arguments, Args.class).plan();
    if (!planning.getAsBoolean()) {
      throw new ToolException("You are not planning, so no plan needs approval.");
    }
    Preview offer =
        new Preview(
            "Carry out this plan",
            ToolKind.SWITCH_MODE,
            List.of(),
            List.of(ToolCallContent.text(plan)));
    Output accepted =
        Output.of("The user has ended planning. Carry out the plan now.").shownAs("Accepted.");
    return new Action(offer, "this plan", plan, context -> accepted).with(Trait.ENDS_PLANNING);
  }
}
