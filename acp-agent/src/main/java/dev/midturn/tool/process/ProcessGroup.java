package dev.midturn.tool.process;

import dev.midturn.concurrent.Daemons;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A program that {@link ProcessLauncher} has started, with everything that it starts in turn. */
public final class ProcessGroup {
  /** The time between TERM and KILL, in which git and the like remove their locks. */
  private static final Duration GRACE = Duration.ofMillis(100);

  private final Process leader;
  private final @Nullable InputPipe input;

  ProcessGroup(Process leader) {
    this(leader, null);
  }

  ProcessGroup(Process leader, @Nullable InputPipe input) {
    this.leader = leader;
    this.input = input;
    if (input != null) {
      var unused = leader.onExit().thenRun(input::close);
    }
  }

  /** Null unless it was started as a job. */
  @Nullable InputPipe input() {
    return input;
  }

  public Process leader() {
    return leader;
  }

  /** Closes the pipe whose end tells the group's watcher to end the group. */
  public void release() {
    IOUtils.closeQuietly(leader.getOutputStream());
  }

  /**
   * Ends a program that may still run, and also those of its descendants that have left the group,
   * as {@code timeout} does. It does not block.
   */
  public void stop() {
    if (leader.isAlive()) {
      Daemons.start("process-stop", this::stopDescendants);
    } else {
      release();
    }
  }

  private void stopDescendants() {
    // They are listed first, because an orphan can no longer be traced to the leader.
    List<ProcessHandle> descendants = leader.descendants().toList();
    Daemons.after(GRACE, () -> descendants.forEach(ProcessHandle::destroyForcibly));
    descendants.forEach(ProcessHandle::destroy);
    release();
  }
}
