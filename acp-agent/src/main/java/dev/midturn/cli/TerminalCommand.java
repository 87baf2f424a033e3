package dev.midturn.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "midturn", description = "A coding agent that takes input while it works.")
final class TerminalCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    return Commands.fail(
        "The terminal client is not built yet; see --help", CommandLine.ExitCode.USAGE);
  }
}
