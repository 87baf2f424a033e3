package dev.midturn.cli;

import dev.midturn.config.Option;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "setup", hidden = true)
final class SetupCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    return run(Map.of());
  }

  static int run(Map<Option, String> flags) throws IOException {
    return Commands.fail("Setup is not built yet", CommandLine.ExitCode.USAGE);
  }
}
