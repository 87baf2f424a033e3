package dev.midturn.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.HoldRace;
import dev.midturn.conformance.crash.TreeRace;
import dev.midturn.conformance.harness.Midturn;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code midturn-conformance race}. */
@Command(name = "race", description = "Races holding steers against the start of a call.")
final class RaceCommand implements Runnable {
  @Option(names = "--races", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int races = 10_000;

  @Option(names = "--seed", paramLabel = "S", description = "Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Option(names = "--tree", description = "Race against the calls of eight child agents.")
  private boolean tree;

  @Override
  public void run() {
    Midturn.prepare();
    if (tree) {
      TreeRace.Result result = TreeRace.run(races, seed, "hold");
      assertThat(result.late()).as("the calls that started after a receipt").isZero();
      System.out.printf(
          "%d races against %d calls, of which the steer held %d. No call started after a receipt.%n",
          result.races(), result.calls(), result.held());
      return;
    }
    HoldRace.Result result = HoldRace.run(races, seed);
    System.out.printf(
        "%d races, %d of them from another process. Of the others the steer won %d. No call started after a receipt.%n",
        result.races(), result.outside(), result.held());
  }
}
