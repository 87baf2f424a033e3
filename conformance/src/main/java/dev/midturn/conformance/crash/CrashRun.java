package dev.midturn.conformance.crash;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import java.util.Random;
import java.util.function.Consumer;

/**
 * The whole run. The seed fixes the inputs and the delays; the scheduler does the rest. Each method
 * throws {@link AssertionError} at the first broken promise, with the frames that led to it.
 */
public final class CrashRun {
  /** Few enough that history stays short of compaction, unless that is asked for. */
  private static final int KILLS_PER_STAGE = 20;

  private interface Trial {
    void endure(Stage stage, Random random, Tally tally, int kills);
  }

  private CrashRun() {}

  /** Kills an editor's agent {@code kills} times, telling {@code progress} after each session. */
  public static Tally run(Launcher midturn, int kills, long seed, Consumer<Tally> progress) {
    return repeat(
        kills,
        seed,
        progress,
        (stage, random, tally, some) -> new Ordeal(stage, midturn, random, tally).endure(some));
  }

  /** The same, with every kill during a compaction. */
  public static Tally compacting(Launcher midturn, int kills, long seed, Consumer<Tally> progress) {
    return repeat(
        kills,
        seed,
        progress,
        (stage, random, tally, some) ->
            new CompactionOrdeal(stage, midturn, random, tally).endure(some));
  }

  /** The same, around held calls, edits of what waits, and undos. */
  public static Tally steering(Launcher midturn, int kills, long seed, Consumer<Tally> progress) {
    return repeat(
        kills,
        seed,
        progress,
        (stage, random, tally, some) ->
            new SteeringOrdeal(stage, midturn, random, tally).endure(some));
  }

  /** The same, around prompts of version 2, which are then retried under their keys. */
  public static Tally prompting(Launcher midturn, int kills, long seed, Consumer<Tally> progress) {
    return repeat(
        kills,
        seed,
        progress,
        (stage, random, tally, some) ->
            new PromptOrdeal(stage, midturn, random, tally).endure(some));
  }

  /** Kills {@code midturn serve}, each time after at least ten cuts of its clients' connections. */
  public static Tally serving(int kills, long seed, Consumer<Tally> progress) {
    return repeat(
        kills,
        seed,
        progress,
        (stage, random, tally, some) -> {
          try (ServerOrdeal ordeal = new ServerOrdeal(stage, random, tally)) {
            ordeal.endure(some);
          }
        });
  }

  private static Tally repeat(int kills, long seed, Consumer<Tally> progress, Trial trial) {
    Random random = new Random(seed);
    Tally tally = new Tally();
    while (tally.kills() < kills) {
      Stage stage = new Stage();
      try (stage) {
        trial.endure(stage, random, tally, Math.min(KILLS_PER_STAGE, kills - tally.kills()));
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
