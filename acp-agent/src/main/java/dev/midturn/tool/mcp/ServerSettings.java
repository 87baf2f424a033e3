package dev.midturn.tool.mcp;

import dev.midturn.auth.SavedSignIn;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Placeholders;
import dev.midturn.config.Settings;
import dev.midturn.config.Value;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.process.ChildEnvironment;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An MCP server as it was configured.
 *
 * @param variables what its {@code ${NAME}}s may stand for
 * @param settings say where its sign-in is saved, and through which proxy it is reached
 * @param loginName what {@code midturn mcp login} knows it by
 */
public record ServerSettings(
    McpServer written, Map<String, String> variables, Settings settings, String loginName) {
  /**
   * The editor's servers, and those of the config file that have other names. Only the config file,
   * which is the user's own, can hand a model key to a server.
   */
  public static List<ServerSettings> of(
      Workspace workspace, Settings settings, Map<String, String> env, ChildEnvironment commands) {
    Map<String, String> own = new HashMap<>(env);
    own.put("MIDTURN_WORKSPACE", workspace.root().toString());

    List<ServerSettings> all = new ArrayList<>();
    for (McpServer server : workspace.mcpServers()) {
      all.add(new ServerSettings(server, commands.ofCommand(), settings, "ITS_URL"));
    }
    for (McpServer server : settings.mcpServers()) {
      if (all.stream().noneMatch(other -> other.written().name().equals(server.name()))) {
        all.add(
            new ServerSettings(
                server,
                own,
                settings,
                server.name().matches("[\\w.-]+") ? server.name() : "'" + server.name() + "'"));
      }
    }
    return all;
  }

  /** The server with its variables filled in. The exception names one that is not set. */
  public McpServer filled() throws ToolException {
    try {
      if (written instanceof McpServer.Stdio stdio) {
        return new McpServer.Stdio(
            stdio.name(),
            stdio.command(),
            arguments(stdio.args()),
            fill(stdio.env(), "its variable "));
      } else if (written instanceof McpServer.Http http) {
        return new McpServer.Http(http.name(), address(http.url()), headers(http.headers()));
      }
      return written;
    } catch (ConfigException e) {
      throw new ToolException(e.getMessage() + ".");
    }
  }

  /** Nothing unless the server is on HTTP and its settings give it no Authorization header. */
  public Optional<SavedSignIn> signIn() throws ToolException {
    return filled() instanceof McpServer.Http http
            && http.headers().stream()
                .noneMatch(header -> header.name().equalsIgnoreCase("Authorization"))
        ? Optional.of(
            new SavedSignIn(settings.home().signIns(), URI.create(http.url()), proxyFor(http)))
        : Optional.empty();
  }

  @Nullable Value proxyFor(McpServer.Http http) {
    return settings.proxyFor(URI.create(http.url()));
  }

  Authorization authorization() throws ToolException {
    return new Authorization(signIn().orElse(null), "midturn mcp login " + loginName);
  }

  @Override
  public String toString() {
    return written.name();
  }

  private String address(String typed) {
    Value url = new Value(fill(typed, "its url"), "its url");
    var unused = url.url(); // Refuses what is no address, without repeating a token in it.
    return url.text();
  }

  private List<McpServer.Variable> headers(List<McpServer.Variable> typed) throws ToolException {
    List<McpServer.Variable> headers = fill(typed, "its header ");
    for (McpServer.Variable header : headers) {
      // An HTTP client would refuse it too, in a message that quotes the token.
      if (!header.value().matches("[\\t -~]*")) {
        throw new ToolException("its header " + header.name() + " must be one line of ASCII.");
      }
    }
    return headers;
  }

  /** A script after {@code -c} is left alone, since its shell fills it in, quoting included. */
  private List<String> arguments(List<String> typed) {
    List<String> filled = new ArrayList<>();
    for (int i = 0; i < typed.size(); i++) {
      boolean script = i > 0 && typed.get(i - 1).matches("-[a-z]*c");
      filled.add(script ? typed.get(i) : fill(typed.get(i), "its command"));
    }
    return filled;
  }

  private List<McpServer.Variable> fill(List<McpServer.Variable> typed, String kind) {
    return typed.stream()
        .map(it -> new McpServer.Variable(it.name(), fill(it.value(), kind + it.name())))
        .toList();
  }

  private String fill(String text, String origin) {
    return Placeholders.fill(new Value(text, origin), variables);
  }
}
