package dev.midturn.conformance.cli;

import dev.midturn.conformance.bench.Benchmark;
import dev.midturn.conformance.bench.Experiment;
import dev.midturn.conformance.harness.Midturn;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code midturn-conformance bench}. */
@Command(
    name = "bench",
    description =
        "Measures midturn beside those of Codex, pi, pi-acp and opencode that are on PATH.")
final class BenchCommand implements Runnable {
  @Option(
      names = "--rows",
      paramLabel = "GROUP",
      split = ",",
      description = "Measures only these of: ${COMPLETION-CANDIDATES}.")
  private Set<Experiment> experiments = EnumSet.allOf(Experiment.class);

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int rounds = 9;

  @Override
  public void run() {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    Midturn.prepare();
    System.out.print(Benchmark.run(experiments, rounds, System.err::println));
  }
}
