package dev.midturn.conformance.support;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Runs I/O whose failure can only fail the scenario, without a checked exception. */
public final class Io {
  private Io() {}

  /** I/O with a result. */
  public interface Task<T> {
    T run() throws IOException;
  }

  /** I/O without one. */
  public interface Action {
    void run() throws IOException;
  }

  public static <T> T get(Task<T> task) {
    try {
      return task.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void run(Action action) {
    try {
      action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
