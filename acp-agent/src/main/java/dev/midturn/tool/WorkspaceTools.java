package dev.midturn.tool;

import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Home;
import dev.midturn.config.Settings;
import dev.midturn.git.Git;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Workspace;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.file.TextFiles;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.mcp.McpServers;
import dev.midturn.tool.mcp.ServerSettings;
import dev.midturn.tool.process.ChildEnvironment;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.prompt.SkillFile;
import dev.midturn.tool.prompt.SystemPrompt;
import dev.midturn.tool.sandbox.Sandbox;
import dev.midturn.tool.sandbox.WorkspaceCache;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What a session and all of its children share: the sandbox, the files and the MCP servers. */
final class WorkspaceTools implements AutoCloseable {
  /** Leaves the processors to a start, in case its prompt is there already. */
  private static final Duration PREPARE_DELAY = Duration.ofMillis(150);

  final Home home;
  final Places places;
  final ProcessLauncher launcher;
  final Sandbox sandbox;
  final WorkspaceBoundary boundary;
  final TextFiles files;
  final McpServers servers;
  final Git git;

  private final AbortSignal closing = new AbortSignal();
  private volatile CompletableFuture<?> prepared = CompletableFuture.completedFuture(null);
  private volatile ApprovalPolicy policy = ApprovalPolicy.ASK;

  WorkspaceTools(Workspace workspace, Places places, Settings settings, Map<String, String> env) {
    this.places = places;
    ChildEnvironment environment = new ChildEnvironment(env, settings.secrets());
    home = settings.home();
    WorkspaceCache cache = WorkspaceCache.of(home.cacheDir(), places.root());
    SecretFiles secrets = new SecretFiles(cache.agentFiles());
    launcher = new ProcessLauncher(places.root(), environment, () -> writable(places, settings));
    sandbox =
        new Sandbox(
            places,
            settings,
            secrets,
            launcher,
            cache,
            kind -> new GrantFolder(home.dataDir(), WorkspaceCache.projectOf(places.root()), kind));
    boundary = new WorkspaceBoundary(places, secrets, sandbox);
    files = new TextFiles(workspace, boundary);
    servers = new McpServers(ServerSettings.of(workspace, settings, env, environment), launcher);
    git = new Git(places.root(), writable(places, settings), environment.ofCommand());
  }

  ApprovalPolicy policy() {
    return policy;
  }

  void usePolicy(ApprovalPolicy chosen) {
    if (policy == ApprovalPolicy.ALL) {
      sandbox.hosts().forgetSessionHosts(); // The policy has allowed them, not the user.
    }
    policy = chosen;
    sandbox.usePolicy(chosen);
  }

  /** Reads what a first turn reads, so that its code is loaded, and starts the sandbox. */
  void prepare(Runnable makeTools) {
    Runnable work =
        () -> {
          try {
            closing.sleep(PREPARE_DELAY);
            makeTools.run();
            var unused =
                SystemPrompt.of(
                    boundary,
                    home.configFile(),
                    SkillFile.findAll(boundary, notice -> {}),
                    notice -> {});
            sandbox.prepare(closing);
          } catch (IOException | AbortSignal.Aborted e) {
            // The first command reports whatever is wrong.
          }
        };
    prepared = Daemons.run("prepare", work);
  }

  /** The root's turn starts. Its children work within that turn. */
  void turnStarted(List<SkillFile> skills, Consumer<String> notices) {
    files.turnStarted();
    List<Path> skillFolders = skills.stream().map(SkillFile::folder).toList();
    boundary.setSkillFolders(skillFolders);
    sandbox.turnStarted(skillFolders, notices);
  }

  @Override
  public void close() {
    closing.raise();
    prepared.exceptionally(failure -> null).join();
    sandbox.close();
    servers.close();
  }

  private static List<Path> writable(Places places, Settings settings) {
    List<Path> folders = places.realRoots();
    settings.sandboxWrite().forEach(folder -> folders.add(Places.realOrSame(folder)));
    return folders;
  }
}
