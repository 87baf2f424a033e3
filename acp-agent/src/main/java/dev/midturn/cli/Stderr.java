package dev.midturn.cli;

import dev.midturn.port.Printable;

/** What the command line says beside its output. */
final class Stderr {
  private Stderr() {}

  /** Prints a failure that the user can act on, and returns the exit code for it. */
  static int fail(String message, int exitCode) {
    tell(message);
    return exitCode;
  }

  static void tell(String message) {
    System.err.println("midturn: " + Printable.of(message));
  }
}
