package dev.midturn.port;

import java.util.List;

/** The commands of a session that run in the background. No method blocks. */
public interface Jobs {
  Jobs NONE = new Jobs() {};

  /** {@code state} is a sentence, such as "Exit status 0." */
  record Job(int id, String command, boolean running, String state) {}

  /** Those that run, and the last few that have ended, oldest first. */
  default List<Job> list() {
    return List.of();
  }

  /** Stops a job for the user. False if no job of that id is running. */
  default boolean stop(int id) {
    return false;
  }
}
