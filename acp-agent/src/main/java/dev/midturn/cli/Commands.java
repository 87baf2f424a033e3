package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.config.ConfigException;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Printable;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** All commands, and how their failures are told. */
final class Commands {
  private Commands() {}

  static int execute(String... args) {
    return commandLine().execute(args);
  }

  static CommandLine commandLine() {
    CommandLine root = new CommandLine(new TerminalCommand());
    List.of(
            new AcpCommand(),
            new DemoCommand(),
            new SteerCommand(),
            new QueueCommand(),
            new SessionsCommand(),
            new RunCommand(),
            new ServeCommand(),
            new SetupCommand(),
            new ModelsCommand(),
            new DoctorCommand(),
            new CompletionCommand())
        .forEach(root::addSubcommand);
    standardise(root);
    return root.setExpandAtFiles(false) // "@file" is how people name a file to an agent.
        .setExecutionExceptionHandler(Commands::explain);
  }

  /** Prints a failure that the user can act on, and returns the exit code for it. */
  static int fail(String message, int exitCode) {
    tell(message);
    return exitCode;
  }

  static void tell(String message) {
    System.err.println("midturn: " + Printable.of(message));
  }

  private static void standardise(CommandLine command) {
    command.getCommandSpec().mixinStandardHelpOptions(true).version("midturn " + Midturn.version());
    command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
    command.getSubcommands().values().forEach(Commands::standardise);
  }

  private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    CommandSpec spec = command.getCommandSpec();
    if (failure instanceof ConfigException) {
      return fail(String.valueOf(failure.getMessage()), spec.exitCodeOnInvalidInput());
    } else if (failure instanceof Refusal || failure instanceof IOException) {
      return fail(String.valueOf(failure.getMessage()), spec.exitCodeOnExecutionException());
    }
    throw failure;
  }
}
