package dev.midturn.tool.sandbox;

import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.sandbox.network.HostPermissions;
import dev.midturn.tool.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** One system's way to hold a command to its rules, and to keep it off the network. */
interface Enforcer {
  /** The folders with the system's programs, libraries and settings. They need not exist. */
  List<String> systemFolders();

  /** Throws, with the reason and a remedy, if commands could not work in {@code root}. */
  default void checkWorkspace(Path root) throws IOException {}

  /** What the session's {@link Keeper} runs under. */
  List<String> keeperWrapper();

  SandboxNetwork openNetwork(Keeper keeper, ProcessLauncher launcher, HostPermissions hosts)
      throws IOException;

  /**
   * The name by which commands know {@code source}: {@code place} where it can be mounted there,
   * and otherwise its own.
   */
  Path nameOf(Path place, Path source);

  /** Whether {@code path} could be in the temporary folder. This is known before it exists. */
  boolean mayBeTemp(Path path);

  /** The start of a command line that runs its rest in {@code folder} under {@code rules}. */
  List<String> wrapper(
      FileRules rules, Keeper keeper, MountPoints points, Path folder, Set<Integer> closedPorts)
      throws IOException;

  /** Options that every JVM needs on this system. */
  List<String> javaOptions(Path temp);

  /** What the model should know of the temporary folder, as a sentence. */
  String description();
}
