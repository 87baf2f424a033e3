package dev.midturn.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "run", hidden = true)
final class RunCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    return Commands.fail("Headless runs are not built yet", CommandLine.ExitCode.USAGE);
  }
}
