package dev.midturn.conformance.crash;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;

/** The whole run. The seed fixes the inputs and the delays; the scheduler does the rest. */
public final class CrashRun {
  /** Few enough that history stays short of compaction, unless that is asked for. */
  private static final int KILLS_PER_STAGE = 20;

  /** What is killed, and around what. */
  public enum Target {
    /** An editor's agent, at every kind of moment. */
    AGENT,
    COMPACTION,
    /** Held calls, and edits of what waits. */
    STEERING,
    /** Undos and redos of a command that changed many files. */
    UNDO,
    /** Prompts of version 2, which are then retried under their keys. */
    V2,
    /** The owner of a session or one of its two guests, while all three send prompts. */
    GUESTS,
    /** A root with children and a grandchild, while it and one of them are steered. */
    TREE,
    /** {@code midturn serve}, each time after at least ten cuts of its clients' connections. */
    SERVE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private CrashRun() {}

  /**
   * Kills {@code kills} times, telling {@code progress} after each session. It throws {@link
   * AssertionError} at the first broken promise, with the frames that led to it.
   *
   * @param agent starts the agent, for every target but the server
   */
  public static Tally run(
      Target target, Launcher agent, int kills, long seed, Consumer<Tally> progress) {
    Random random = new Random(seed);
    Tally tally = new Tally();
    Stage.inRounds(
        kills,
        KILLS_PER_STAGE,
        (stage, some) -> {
          Ordeal ordeal =
              switch (target) {
                case AGENT -> new AgentOrdeal(stage, agent, random, tally);
                case UNDO -> new UndoOrdeal(stage, agent, random, tally);
                case COMPACTION -> new CompactionOrdeal(stage, agent, random, tally);
                case STEERING -> new SteeringOrdeal(stage, agent, random, tally);
                case V2 -> new PromptOrdeal(stage, agent, random, tally);
                case GUESTS -> new GuestOrdeal(stage, agent, random, tally);
                case TREE -> new TreeOrdeal(stage, agent, random, tally);
                case SERVE -> new ServerOrdeal(stage, agent, random, tally);
              };
          ordeal.endure(some);
          tally.add(Tally.Count.MODEL_REQUESTS, stage.model().requests().size());
          progress.accept(tally);
        });
    return tally;
  }
}
