package dev.midturn.tool;

import dev.midturn.config.Settings;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import java.util.List;
import java.util.Map;

/** Gives each session the built-in tools, confined to its workspace. */
public final class Toolboxes implements Toolbox.Factory {
  private final Settings settings;
  private final Map<String, String> env;

  /** {@code env} is the agent's own environment, from which that of commands is made. */
  public Toolboxes(Settings settings, Map<String, String> env) {
    this.settings = settings;
    this.env = env;
  }

  @Override
  public Toolbox open(Workspace workspace) {
    Boundary boundary = new Boundary(workspace.root(), settings.home());
    TextFiles files = new TextFiles(workspace, boundary);
    Launcher launcher = new Launcher(workspace.root(), env, settings.secrets());
    List<Tool> tools =
        List.of(
            new ReadFile(boundary, files),
            new WriteFile(boundary, files),
            new EditFile(boundary, files),
            new RunCommand(launcher));
    return (notices, abort) -> new Toolbox.Equipment(SystemPrompt.of(boundary, notices), tools);
  }
}
