package dev.midturn.setup;

import dev.midturn.auth.McpSignIn;
import dev.midturn.auth.SavedSignIn;
import dev.midturn.config.Settings;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.mcp.McpServers;
import dev.midturn.tool.mcp.ServerSettings;
import dev.midturn.tool.process.ChildEnvironment;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Shows the state of the user's MCP servers, and signs in to them and out of them. */
public final class McpAccounts {
  private final Interview user;
  private final Settings settings;
  private final Map<String, String> env;
  private final ChildEnvironment commands;
  private final Path folder = Path.of("").toAbsolutePath();

  public McpAccounts(Interview user, Settings settings, Map<String, String> env) {
    this.user = user;
    this.settings = settings;
    this.env = env;
    this.commands = new ChildEnvironment(env, settings.secrets());
  }

  /** Connects to each server of the config file. False if one of them cannot be used. */
  public boolean list() {
    List<ServerSettings> servers = configured();
    if (servers.isEmpty()) {
      user.say(
          "No MCP server is set up. Add an [mcp NAME] part to "
              + settings.home().configFile()
              + ".");
    }
    return report(servers);
  }

  /** Signs in, and then shows whether the server can be used. */
  public boolean login(String nameOrUrl, McpSignIn.Options options) throws IOException {
    ServerSettings server = find(nameOrUrl);
    try {
      SavedSignIn saved = signInOf(server);
      new McpSignIn(URI.create(((McpServer.Http) server.filled()).url()), saved)
          .run(options, new UsersBrowser(user, env));
    } catch (IOException | ToolException e) {
      throw new IOException("Cannot sign in to " + nameOrUrl + ": " + e.getMessage(), e);
    }
    user.say("Signed in. Open sessions get the server's tools with a later turn.");
    return report(List.of(server));
  }

  public void logout(String nameOrUrl) throws IOException {
    try {
      SavedSignIn saved = signInOf(find(nameOrUrl));
      user.say(
          !saved.exists()
              ? "You were not signed in."
              : saved.signOut()
                  ? "Signed out."
                  : "The tokens are deleted, but the server did not confirm that they are revoked.");
    } catch (ToolException e) {
      throw new IOException("Cannot sign out of " + nameOrUrl + ": " + e.getMessage(), e);
    }
  }

  private boolean report(List<ServerSettings> servers) {
    int width = servers.stream().mapToInt(it -> it.written().name().length()).max().orElse(0);
    boolean allReady = true;
    try (McpServers started =
        new McpServers(servers, new ProcessLauncher(folder, commands, List::of))) {
      for (int i = 0; i < servers.size(); i++) {
        ServerSettings server = servers.get(i);
        String state;
        try {
          int tools = started.countTools(i);
          state =
              "ready, with %s %s%s"
                  .formatted(
                      tools,
                      tools == 1 ? "tool" : "tools",
                      server.signIn().filter(SavedSignIn::exists).isPresent() ? ", signed in" : "");
        } catch (ToolException e) {
          allReady = false;
          state = "not available: " + e.getMessage();
        }
        user.say(("%-" + (width + 2) + "s%s").formatted(server.written().name(), state));
      }
    }
    return allReady;
  }

  private static SavedSignIn signInOf(ServerSettings server) throws ToolException {
    return server
        .signIn()
        .orElseThrow(
            () -> new ToolException("it is started by a command, or has an Authorization header"));
  }

  /** An editor's server is not in the config file, and goes by its address. */
  private ServerSettings find(String nameOrUrl) throws IOException {
    if (nameOrUrl.contains("://")) {
      return new ServerSettings(
          new McpServer.Http(nameOrUrl, nameOrUrl, List.of()), env, settings, nameOrUrl);
    }
    return configured().stream()
        .filter(server -> server.written().name().equals(nameOrUrl))
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "No MCP server is called %s. `midturn mcp` lists them; for an editor's server, give its URL"
                        .formatted(nameOrUrl)));
  }

  private List<ServerSettings> configured() {
    return ServerSettings.of(Workspace.at(folder), settings, env, commands);
  }
}
