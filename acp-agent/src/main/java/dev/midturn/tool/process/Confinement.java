package dev.midturn.tool.process;

import dev.midturn.port.AbortSignal;
import java.io.IOException;

/** Decides whether a command runs in a sandbox, and puts it there. */
public interface Confinement {
  /** A command that has been started, and what to make of its end. */
  record Started(ProcessGroup group, Diagnosis diagnosis) {}

  /** Looks at a command that has ended. */
  @FunctionalInterface
  interface Diagnosis {
    /** Sentences to add to the result, each after a line break; usually none. */
    String of(boolean failed, String output);
  }

  /** Whether commands are confined just now. The first call takes a moment to find out. */
  boolean isActive();

  Started start(String command, AbortSignal abort) throws IOException;
}
