package dev.midturn.tool.process;

import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Decides whether a command runs in a sandbox, and puts it there. */
public interface Confinement {
  /**
   * A command to confine.
   *
   * @param writes false if it must change none of the user's files
   * @param readOnly real paths in the workspace that it must not change
   */
  record Request(String command, boolean background, boolean writes, List<Path> readOnly) {}

  /** A command whose rules have been worked out, so that it can start at once. */
  @FunctionalInterface
  interface Planned {
    Started start() throws IOException;
  }

  record Started(ProcessGroup group, Supervisor supervisor) {}

  /** Looks after one command, on the thread that watches it. */
  interface Supervisor {
    Supervisor NONE = new Supervisor() {};

    /** Called ten times a second while the command runs. */
    default void poll(Supplier<String> output) {}

    /** Called once, at its end. Returns notes for the result, each after a line break. */
    default String conclude(boolean failed, String output) {
      return "";
    }
  }

  /** Whether commands are confined just now. The first call takes a moment to find out. */
  boolean isActive();

  /** Whether the user is planning, so that no command may change their files unasked. */
  boolean isReadOnly();

  /**
   * A number that grows whenever the agent may have changed the workspace unasked. It is empty
   * unless the policy uses the sandbox.
   */
  OptionalLong unaskedChanges();

  /** Changes nothing in the workspace, but may take a while and may ask the user. */
  Planned plan(Request request, AbortSignal abort) throws IOException;
}
