package dev.midturn.tool;

import dev.midturn.config.Settings;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.tool.file.Places;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
    this.ownPaths = Stream.concat(settings.home().ownPaths().stream(), secrets.stream()).toList();
  }

  /** Tries a sandbox in {@code workspace}, and says why there is none and how to get one. */
  public Optional<String> sandboxObstacle(Workspace workspace) {
    try (WorkspaceTools tools = toolsFor(workspace)) {
      return tools.sandbox.obstacle();
    }
  }

  @Override
  public Toolbox open(Workspace workspace) {
    return new SessionToolbox(toolsFor(workspace));
  }

  private WorkspaceTools toolsFor(Workspace workspace) {
    Places places =
        new Places(
            workspace.root(),
            workspace.additionalRoots(),
            ownPaths,
            settings.userHome(),
            env.getOrDefault("PATH", ""));
    return new WorkspaceTools(workspace, places, settings, env);
  }
}
