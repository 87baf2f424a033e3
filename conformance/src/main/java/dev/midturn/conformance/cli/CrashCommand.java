package dev.midturn.conformance.cli;

import dev.midturn.conformance.crash.CrashRun;
import dev.midturn.conformance.crash.Tally;
import dev.midturn.conformance.harness.Midturn;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code midturn-conformance crash}. */
@Command(
    name = "crash",
    description = "Kills midturn at random moments, and checks that nothing is lost or doubled.")
final class CrashCommand implements Callable<Integer> {
  @Option(names = "--kills", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int kills = 1000;

  @Option(names = "--seed", paramLabel = "S", description = "Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Option(
      names = "--of",
      paramLabel = "WHAT",
      description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  private CrashRun.Target target = CrashRun.Target.AGENT;

  @Override
  public Integer call() {
    if (kills < 1) {
      throw new IllegalArgumentException("--kills must be at least 1");
    }
    Midturn.prepare();
    try {
      Consumer<Tally> progress = tally -> System.err.println(tally.kills() + " of " + kills);
      System.out.print(CrashRun.run(target, Midturn.acp(), kills, seed, progress));
    } catch (AssertionError e) {
      System.out.println("FAILED with seed " + seed + " " + e.getMessage());
      return 1;
    }
    System.out.println(
        "Nothing acknowledged was lost or doubled, no command ran twice, and the store is intact.");
    return 0;
  }
}
