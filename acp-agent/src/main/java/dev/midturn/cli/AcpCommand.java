package dev.midturn.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "acp", description = "Run the agent for an editor, on stdin and stdout.")
final class AcpCommand implements Callable<Integer> {
  @Mixin private final CommonOptions options = new CommonOptions();
  @Mixin private final ConnectOptions connect = new ConnectOptions();

  @CommandLine.Option(
      names = "--setup",
      description = "Run `midturn setup` instead. Editors add this to sign in.")
  private boolean setup;

  @Override
  public Integer call() throws IOException {
    if (setup) {
      return SetupCommand.run(options.flags());
    }
    if (connect.isGiven()) {
      connect.agent(options.flags().keySet()).serve(System.in, claimStdout());
    } else {
      serve();
    }
    return CommandLine.ExitCode.OK;
  }

  private void serve() throws IOException {
    LocalAgent agent = new LocalAgent(options.midturn(), System.in, claimStdout());
    // The end of stdin and SIGTERM both come through here.
    Runtime.getRuntime().addShutdownHook(new Thread(agent::close, "shutdown"));
    agent.getReady();
    try {
      agent.listen();
    } catch (IOException e) {
      throw new IOException("Cannot read stdin: " + e.getMessage(), e);
    }
  }

  /** Stdout belongs to the protocol: whatever else is printed goes to stderr from now on. */
  static OutputStream claimStdout() {
    System.setOut(System.err);
    return new FileOutputStream(FileDescriptor.out);
  }
}
