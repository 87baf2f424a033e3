package dev.midturn.cli;

import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.setup.ChatGptAccount;
import dev.midturn.setup.Interview;
import dev.midturn.setup.Setup;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "setup", description = "Choose a model, check it with one request, and save it.")
final class SetupCommand implements Callable<Integer> {
  @Mixin private final CommonOptions options = new CommonOptions();

  @CommandLine.Option(
      names = "--sign-out",
      description = "Sign out of ChatGPT, and change nothing else.")
  private boolean signOut;

  @Override
  public Integer call() throws IOException {
    if (signOut) {
      Settings settings = Settings.load(options.flags(), System.getenv());
      new ChatGptAccount(Interview.standard(System.out), settings, System.getenv()).signOut();
      return CommandLine.ExitCode.OK;
    }
    return run(options.flags());
  }

  static int run(Map<Option, String> flags) {
    return Commands.exitCode(
        new Setup(Interview.standard(System.out), flags, System.getenv()).run());
  }
}
