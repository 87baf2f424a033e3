package dev.midturn.tool.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One system's way to hold a command to its rules, and to keep it off the network. */
interface Enforcer {
  /** What the session's {@link Keeper} runs under. */
  List<String> keeperWrapper();

  /** The name by which commands know the keeper's temporary folder. */
  Path tempAsSeen(Keeper keeper);

  /** Whether {@code path} could be in that folder, which is known before there is a keeper. */
  boolean mayBeTemp(Path path);

  /** The start of a command line that runs its rest in {@code folder} under {@code rules}. */
  List<String> wrapper(FileRules rules, Keeper keeper, Path folder, String searchPath)
      throws IOException;

  /** What the model should know of the temporary folder and the network, as a sentence. */
  String description();
}
