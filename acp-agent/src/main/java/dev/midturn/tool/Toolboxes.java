package dev.midturn.tool;

import dev.midturn.config.Home;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.McpServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Gives each session the built-in tools, confined to its workspace, and its MCP servers' tools. */
public final class Toolboxes implements Toolbox.Factory {
  private final Settings settings;
  private final Map<String, String> env;
  private final List<Path> ownPaths;

  /** {@code env} is the agent's own environment, from which that of commands is made. */
  public Toolboxes(Settings settings, Map<String, String> env) {
    this(settings, env, List.of());
  }

  /** The file tools refuse the absolute paths {@code secrets} as they do midturn's own files. */
  public Toolboxes(Settings settings, Map<String, String> env, List<Path> secrets) {
    this.settings = settings;
    this.env = env;
    Home home = settings.home();
    this.ownPaths = new ArrayList<>(List.of(home.configFile(), home.dataDir(), home.cacheDir()));
    ownPaths.addAll(secrets);
  }

  @Override
  public Toolbox open(Workspace workspace) {
    Boundary boundary = new Boundary(workspace.root(), ownPaths);
    TextFiles files = new TextFiles(workspace, boundary);
    Launcher launcher = new Launcher(workspace.root(), env, settings.secrets());
    List<Tool> builtIn =
        List.of(
            new ReadFile(boundary, files),
            new WriteFile(boundary, files),
            new EditFile(boundary, files),
            new ListFiles(boundary),
            new Search(boundary, Scan.TIME_LIMIT),
            new RunCommand(launcher),
            new UpdatePlan());
    List<McpSource> servers = new ArrayList<>();
    for (McpServer server : workspace.mcpServers()) {
      servers.add(new McpSource(server, launcher));
    }
    return new SessionToolbox(boundary, builtIn, servers);
  }

  private record SessionToolbox(Boundary boundary, List<Tool> builtIn, List<McpSource> servers)
      implements Toolbox {
    @Override
    public Equipment equip(Consumer<String> notices, AbortSignal abort) {
      List<Tool> tools = new ArrayList<>(builtIn);
      Set<String> names = new HashSet<>();
      servers.forEach(McpSource::restartIfLost);
      for (McpSource server : servers) {
        tools.addAll(server.tools(names, notices, abort));
      }
      return new Equipment(SystemPrompt.of(boundary, notices), List.copyOf(tools));
    }

    @Override
    public void close() {
      servers.forEach(McpSource::close);
    }
  }
}
