package dev.midturn.cli;

import dev.midturn.config.Settings;
import dev.midturn.setup.ModelReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "models",
    description = "Fetch the limits and prices of models, and list those that you can use.")
final class ModelsCommand implements Callable<Integer> {
  @Mixin private final CommonOptions options = new CommonOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "TEXT",
      description = "List only the names with this in them.")
  private String part = "";

  @Override
  public Integer call() {
    ModelReport report =
        new ModelReport(Settings.load(options.flags(), System.getenv()), Stdout::say, Stderr::tell);
    return Commands.exitCode(report.run(part));
  }
}
