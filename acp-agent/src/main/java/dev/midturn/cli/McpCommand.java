package dev.midturn.cli;

import dev.midturn.auth.McpSignIn;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Settings;
import dev.midturn.setup.Interview;
import dev.midturn.setup.McpAccounts;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "mcp", description = "List your MCP servers and their state, or sign in to one.")
final class McpCommand implements Callable<Integer> {
  private static final String SERVER = "Its name in the config file, or its URL.";

  @Override
  public Integer call() {
    return Commands.exitCode(accounts().list());
  }

  @Command(
      name = "login",
      mixinStandardHelpOptions = true,
      description = "Sign in to an MCP server, in the browser.")
  int login(
      @Parameters(paramLabel = "SERVER", description = SERVER) String server,
      @Option(
              names = "--scope",
              paramLabel = "SCOPES",
              defaultValue = "",
              description = "More scopes to ask for, separated by spaces.")
          String scope,
      @Option(
              names = "--client-id",
              paramLabel = "ID",
              description =
                  "A client that you have registered, if the server lets no program register itself.")
          @Nullable String clientId,
      @Option(
              names = "--port",
              paramLabel = "N",
              description = "The port of that client's redirect, http://127.0.0.1:N/auth/callback.")
          int port)
      throws IOException {
    if (port < 0 || port > 65_535) {
      throw new ConfigException("--port must be from 1 to 65535");
    }
    return Commands.exitCode(
        accounts().login(server, new McpSignIn.Options(clientId, port, scope)));
  }

  @Command(
      name = "logout",
      mixinStandardHelpOptions = true,
      description = "Revoke and delete the tokens for an MCP server.")
  void logout(@Parameters(paramLabel = "SERVER", description = SERVER) String server)
      throws IOException {
    accounts().logout(server);
  }

  private static McpAccounts accounts() {
    return new McpAccounts(
        Interview.standard(System.out), Settings.load(Map.of(), System.getenv()), System.getenv());
  }
}
