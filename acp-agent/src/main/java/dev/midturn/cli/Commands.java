package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.config.ConfigException;
import dev.midturn.inbox.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/**
 * All commands, and how their failures are told. A lambda for one of picocli's interfaces, or a
 * reference to one of its methods, would keep its old class files out of the class-data archive.
 */
final class Commands {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          AcpCommand.class,
          DemoCommand.class,
          SteerCommand.class,
          QueueCommand.class,
          SessionsCommand.class,
          RunCommand.class,
          ServeCommand.class,
          WebCommand.class,
          SetupCommand.class,
          ModelsCommand.class,
          McpCommand.class,
          DoctorCommand.class,
          CompletionCommand.class);

  private Commands() {}

  static int execute(String... args) {
    return neededFor(args).execute(args);
  }

  static int exitCode(boolean succeeded) {
    return succeeded ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  static CommandLine all() {
    return commandLine(new TerminalCommand(), SUBCOMMANDS);
  }

  /**
   * Gives picocli only the command that the line names, because inspecting all of them slows every
   * start.
   */
  static CommandLine neededFor(String... args) {
    for (Class<?> command : SUBCOMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return commandLine(CommandSpec.create().name("midturn"), List.of(command));
      }
    }
    return all();
  }

  private static CommandLine commandLine(Object main, List<Class<?>> subcommands) {
    CommandLine root = new CommandLine(main);
    for (Class<?> subcommand : subcommands) {
      root.addSubcommand(subcommand);
    }
    root.getCommandSpec()
        .parser()
        .allowSubcommandsAsOptionParameters(true); // "demo" is also a model.
    standardise(root);
    return root.setExpandAtFiles(false) // "@file" is how people name a file to an agent.
        .setExecutionExceptionHandler(new Explanation());
  }

  private static void standardise(CommandLine command) {
    command.getCommandSpec().mixinStandardHelpOptions(true).version("midturn " + Midturn.version());
    command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
    command.getSubcommands().values().forEach(Commands::standardise);
  }

  private static final class Explanation implements CommandLine.IExecutionExceptionHandler {
    @Override
    public int handleExecutionException(
        Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
      if (failure instanceof ConfigException) {
        return Stderr.fail(
            String.valueOf(failure.getMessage()),
            command.getCommandSpec().exitCodeOnInvalidInput());
      } else if (failure instanceof Refusal
          || failure instanceof IOException
          || failure instanceof UncheckedIOException) {
        return Stderr.fail(String.valueOf(failure.getMessage()), CommandLine.ExitCode.SOFTWARE);
      }
      throw failure;
    }
  }
}
