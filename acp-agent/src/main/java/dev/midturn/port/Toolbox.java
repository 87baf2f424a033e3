package dev.midturn.port;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tools and instructions of one open session. */
@FunctionalInterface
public interface Toolbox extends AutoCloseable {
  /**
   * Called once as each turn starts; the turn keeps what it gets.
   *
   * @param notices takes what the user should know, such as an MCP server that did not start
   */
  Equipment equip(Consumer<String> notices, AbortSignal abort);

  /** Starts getting ready for a first turn and a first command. It does not block. */
  default void prepare() {}

  /**
   * What the model should be told before its next request, such as that a job has ended. Each item
   * is returned once.
   */
  default List<String> news() {
    return List.of();
  }

  /** Called after each response of the model, before its calls run: it has read all results. */
  default void responded() {}

  /** Called when results have left the model's context, after an undo or a compaction. */
  default void forgetSeen() {}

  /** Called with the session's approval policy before the first turn, and when it changes. */
  default void usePolicy(ApprovalPolicy policy) {}

  default Jobs jobs() {
    return Jobs.NONE;
  }

  default Grants grants() {
    return Grants.NONE;
  }

  default SandboxPermissions sandboxPermissions() {
    return SandboxPermissions.NONE;
  }

  /** The skills as they are on disk just now. */
  default List<Skill> skills() {
    return List.of();
  }

  /**
   * What differs in the workspace from the commit {@code base}, or with null from the last one, as
   * a model may see it. Empty if nothing does.
   */
  default String diff(@Nullable String base, AbortSignal abort) throws ToolException {
    throw new ToolException("These tools cannot show changes.");
  }

  /**
   * The toolbox of a child agent. It shares this one's sandbox and permissions, and is closed
   * first. With {@code readOnly}, none of its tools changes a file.
   */
  default Toolbox forChild(boolean readOnly) {
    return (notices, abort) -> {
      Equipment all = equip(notices, abort);
      return new Equipment(
          all.systemPrompt(),
          all.tools().stream().filter(tool -> !readOnly || tool.onlyReads()).toList());
    };
  }

  /** Ends whatever the toolbox started, within a second. */
  @Override
  default void close() {}

  record Equipment(String systemPrompt, List<Tool> tools) {}

  /** Opens a session's toolbox without waiting for anything. */
  @FunctionalInterface
  interface Factory {
    Toolbox open(Workspace workspace);
  }
}
