package dev.midturn.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "serve", hidden = true)
final class ServeCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    return Commands.fail("The server is not built yet", CommandLine.ExitCode.USAGE);
  }
}
