package dev.midturn.port;

/**
 * Which tool calls run without a question. Reading asks only for secrets, and outside the
 * workspace.
 */
public enum ApprovalPolicy {
  /** Edits run, and commands run in a sandbox. What would reach beyond that asks. */
  AUTO,
  /** Edits and commands ask. */
  ASK,
  /** Edits run; commands ask. */
  EDITS,
  /** Everything runs. */
  ALL,
  /** Edits, commands and downloads are denied. */
  NONE,
  /**
   * Edits are denied, and commands run in a sandbox in which the workspace is read-only, until the
   * user accepts a plan.
   */
  PLAN;

  public boolean usesSandbox() {
    return this == AUTO || this == PLAN;
  }

  /** Whether {@code action}, of a tool with that {@code effect}, runs without a question. */
  public boolean allows(Tool.Effect effect, Tool.Action action) {
    if (this == ALL) {
      return true;
    } else if (action.has(Tool.Trait.EXPOSES_SECRETS) || action.has(Tool.Trait.READS_OUTSIDE)) {
      return false;
    } else if (action.has(Tool.Trait.ENDS_PLANNING)) {
      return this != PLAN;
    }
    return switch (action.effect(effect)) {
      case READ -> this != NONE || !action.has(Tool.Trait.CONNECTS);
      case EDIT -> this == EDITS || (this == AUTO && !action.has(Tool.Trait.RUNS_LATER));
      case EXECUTE ->
          (this == AUTO && action.has(Tool.Trait.SANDBOXED))
              || (this == PLAN && action.has(Tool.Trait.READ_ONLY));
    };
  }
}
