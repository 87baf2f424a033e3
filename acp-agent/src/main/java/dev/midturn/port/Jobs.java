package dev.midturn.port;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The commands of a session that run in the background. No method blocks. */
public interface Jobs {
  Jobs NONE = new Jobs() {};

  /** {@code state} is a sentence, such as "Exit status 0." */
  record Job(int id, String command, boolean running, String state) {}

  /**
   * Work that goes on after its call has returned. The call's row stays open until it ends.
   *
   * @param awaited whether the task cannot be done without it, so that its turn stays open
   * @param ending never fails. By then {@link Toolbox#news} has it for the model.
   * @param stop ends it for the user, and does not block
   */
  record Continuation(int id, boolean awaited, CompletableFuture<Ending> ending, Runnable stop) {}

  /** How a job ended: in one sentence, and with the {@code output} to show the user. */
  record Ending(Result result, String summary, String output) {}

  enum Result {
    SUCCEEDED,
    FAILED,
    STOPPED
  }

  /** Those that run, and the last few that have ended, oldest first. */
  default List<Job> list() {
    return List.of();
  }

  /** The jobs that are child agents, which {@link #list} leaves out. */
  default List<Job> agents() {
    return List.of();
  }

  /** The commands and the agents, oldest first. */
  default List<Job> all() {
    return Stream.concat(list().stream(), agents().stream())
        .sorted(Comparator.comparing(Job::id))
        .toList();
  }

  /** Stops a job for the user. False if no job of that id is running. */
  default boolean stop(int id) {
    return false;
  }
}
