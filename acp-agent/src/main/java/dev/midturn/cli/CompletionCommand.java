package dev.midturn.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print shell completion for bash and zsh. Use: source <(midturn completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.println(AutoComplete.bash("midturn", Commands.all()));
  }
}
