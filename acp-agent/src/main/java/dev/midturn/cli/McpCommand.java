package dev.midturn.cli;

import dev.midturn.auth.McpSignIn;
import dev.midturn.config.Settings;
import dev.midturn.setup.Interview;
import dev.midturn.setup.McpAccounts;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "mcp",
    description = "List your MCP servers and their state, or sign in to one.",
    subcommands = {McpCommand.Login.class, McpCommand.Logout.class})
final class McpCommand implements Callable<Integer> {
  private static final String SERVER = "Its name in the config file, or its URL.";

  @Command(name = "login", description = "Sign in to an MCP server, in the browser.")
  static final class Login implements Callable<Integer> {
    @Parameters(paramLabel = "SERVER", description = SERVER)
    private String server = "";

    @Option(
        names = "--scope",
        paramLabel = "SCOPES",
        description = "More scopes to ask for, separated by spaces.")
    private String scope = "";

    @Option(
        names = "--client-id",
        paramLabel = "ID",
        description =
            "A client that you have registered, if the server lets no program register itself.")
    private @Nullable String clientId;

    @Option(
        names = "--port",
        paramLabel = "N",
        description = "The port of that client's redirect, http://127.0.0.1:N/auth/callback.")
    private int port;

    @Override
    public Integer call() throws IOException {
      if (port < 0 || port > 65_535) {
        return Stderr.fail("--port must be from 1 to 65535", ExitCode.USAGE);
      }
      return exitCode(accounts().login(server, new McpSignIn.Options(clientId, port, scope)));
    }
  }

  @Command(name = "logout", description = "Revoke and delete the tokens for an MCP server.")
  static final class Logout implements Callable<Integer> {
    @Parameters(paramLabel = "SERVER", description = SERVER)
    private String server = "";

    @Override
    public Integer call() throws IOException {
      accounts().logout(server);
      return ExitCode.OK;
    }
  }

  @Override
  public Integer call() {
    return exitCode(accounts().list());
  }

  private static McpAccounts accounts() {
    return new McpAccounts(
        Interview.standard(System.out), Settings.load(Map.of(), System.getenv()), System.getenv());
  }

  private static int exitCode(boolean ready) {
    return ready ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
