package dev.midturn.conformance.crash;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import java.util.Random;
import java.util.function.Consumer;

/** The whole run. The seed fixes the inputs and the delays; the scheduler does the rest. */
public final class CrashRun {
  /** Few enough that history stays short of compaction, which would hide the early inputs. */
  private static final int KILLS_PER_SESSION = 20;

  private CrashRun() {}

  /**
   * Runs {@code kills} kills, telling {@code progress} after each session.
   *
   * @throws AssertionError at the first broken promise, with the frames that led to it
   */
  public static Tally run(Launcher midturn, int kills, long seed, Consumer<Tally> progress) {
    Random random = new Random(seed);
    Tally tally = new Tally();
    while (tally.kills() < kills) {
      Stage stage = new Stage();
      try (stage) {
        new Ordeal(stage, midturn, random, tally)
            .endure(Math.min(KILLS_PER_SESSION, kills - tally.kills()));
      } catch (AssertionError e) {
        throw new AssertionError(
            "at kill "
                + tally.kills()
                + " of seed "
                + seed
                + ": "
                + e.getMessage()
                + "\n"
                + stage.transcript(),
            e);
      }
      progress.accept(tally);
    }
    return tally;
  }
}
