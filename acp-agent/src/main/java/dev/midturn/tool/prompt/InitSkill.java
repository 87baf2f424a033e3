package dev.midturn.tool.prompt;

import dev.midturn.port.Skill;

/** {@code /init}, which has the model draft an AGENTS.md. */
record InitSkill() implements Skill {
  @Override
  public String name() {
    return "init";
  }

  @Override
  public String description() {
    return "Draft an AGENTS.md for this project";
  }

  @Override
  public String instructions() {
    return """
        The user has run /init. Draft AGENTS.md in the workspace: the notes that a coding agent \
        is given at the start of every session here.
        - Learn the project first, from its README, build files, CI settings and recent commits, and \
        from any notes for other agents, such as CLAUDE.md or .cursor/rules.
        - Give the exact commands that build, lint, run all tests and run one test. Try those that \
        are quick and change nothing, and say which you did not try.
        - Add what one cannot see from a single file: how the main parts fit together, the \
        conventions that are particular to this project, and the files that are generated.
        - Leave out general advice, lists of files, guesses and secrets. Keep it under 60 lines.
        - If AGENTS.md exists, keep what it says, and only correct it or add to it. If CLAUDE.md \
        exists, import it with a line "@CLAUDE.md", since AGENTS.md is read in its place.
        - Change no other file, and do not commit.""";
  }
}
