package dev.midturn.cli;

import dev.midturn.config.Option;
import dev.midturn.setup.Interview;
import dev.midturn.setup.Setup;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "setup", description = "Choose a model, check it with one request, and save it.")
final class SetupCommand implements Callable<Integer> {
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() {
    return run(options.flags());
  }

  static int run(Map<Option, String> flags) {
    boolean saved = new Setup(Interview.standard(System.out), flags, System.getenv()).run();
    return saved ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }
}
