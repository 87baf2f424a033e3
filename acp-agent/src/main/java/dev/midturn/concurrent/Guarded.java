package dev.midturn.concurrent;

/** Runs one of several independent pieces of work, so that its failure stops none of the others. */
public final class Guarded {
  private Guarded() {}

  /** Logs whatever {@code work} throws as the failure of {@code what}. */
  public static void run(String what, Runnable work) {
    try {
      work.run();
    } catch (Throwable failure) {
      log(what, failure);
    }
  }

  /** For a failure that only a bug explains. */
  public static void log(String what, Throwable failure) {
    System.getLogger(Guarded.class.getName())
        .log(System.Logger.Level.ERROR, what + " failed", failure);
  }
}
