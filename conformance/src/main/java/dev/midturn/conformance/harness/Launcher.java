package dev.midturn.conformance.harness;

/** How an agent is started. */
@FunctionalInterface
public interface Launcher {
  /**
   * Spawns the agent on {@code stage}, pointed at the stage's model, and returns the process whose
   * standard streams speak ACP. It may spawn others first, such as a server: {@link Stage#crash}
   * kills them all, and this is then called again.
   */
  Child launch(Stage stage);
}
