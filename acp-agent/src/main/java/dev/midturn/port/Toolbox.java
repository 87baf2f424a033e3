package dev.midturn.port;

import java.util.List;
import java.util.function.Consumer;

/** The tools and instructions of one open session. */
@FunctionalInterface
public interface Toolbox extends AutoCloseable {
  /**
   * Called once as each turn starts; the turn keeps what it gets.
   *
   * @param notices takes what the user should know, such as an MCP server that did not start
   */
  Equipment equip(Consumer<String> notices, AbortSignal abort);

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
