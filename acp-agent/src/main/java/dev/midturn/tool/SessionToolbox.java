package dev.midturn.tool;

import dev.midturn.config.Home;
import dev.midturn.config.Settings;
import dev.midturn.git.Git;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Grants;
import dev.midturn.port.Jobs;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Skill;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.tool.file.EditFileTool;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.ReadFileTool;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.file.SeenFiles;
import dev.midturn.tool.file.TextFiles;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WriteFileTool;
import dev.midturn.tool.mcp.McpServers;
import dev.midturn.tool.mcp.ServerSettings;
import dev.midturn.tool.process.ChildEnvironment;
import dev.midturn.tool.process.JobTable;
import dev.midturn.tool.process.JobTool;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.process.ShellTool;
import dev.midturn.tool.prompt.Circumstances;
import dev.midturn.tool.prompt.FolderInstructions;
import dev.midturn.tool.prompt.SkillFile;
import dev.midturn.tool.prompt.SystemPrompt;
import dev.midturn.tool.prompt.UncommittedFiles;
import dev.midturn.tool.sandbox.Sandbox;
import dev.midturn.tool.sandbox.WorkspaceCache;
import dev.midturn.tool.search.ListFilesTool;
import dev.midturn.tool.search.SearchTool;
import dev.midturn.tool.web.WebFetchTool;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One session's built-in tools and MCP servers, and all that they remember between calls. */
final class SessionToolbox implements Toolbox {
  private final Home home;
  private final SeenFiles seen = new SeenFiles();
  private final JobTable jobs = new JobTable();
  private final Sandbox sandbox;
  private final WorkspaceBoundary boundary;
  private final TextFiles files;
  private final List<Tool> builtIn;
  private final McpServers servers;
  private final Circumstances circumstances;
  private final FolderInstructions folderInstructions;
  private final UncommittedFiles uncommitted;
  private volatile Consumer<String> turnNotices = notice -> {};
  private volatile ApprovalPolicy policy = ApprovalPolicy.ASK;

  SessionToolbox(Workspace workspace, Places places, Settings settings, Map<String, String> env) {
    ChildEnvironment environment = new ChildEnvironment(env, settings.secrets());
    home = settings.home();
    WorkspaceCache cache = WorkspaceCache.of(home.cacheDir(), places.root());
    SecretFiles secrets = new SecretFiles(cache.agentFiles());
    ProcessLauncher launcher =
        new ProcessLauncher(places.root(), environment, () -> writable(places, settings));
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
    builtIn =
        List.of(
            new ReadFileTool(boundary, files, seen),
            new WriteFileTool(boundary, files, seen),
            new EditFileTool(boundary, files, seen),
            new ListFilesTool(boundary),
            new SearchTool(boundary),
            new ShellTool(launcher, sandbox, jobs, boundary),
            new JobTool(jobs),
            new WebFetchTool(sandbox.hosts()),
            new UpdatePlanTool());
    servers = new McpServers(ServerSettings.of(workspace, settings, env, environment), launcher);
    circumstances =
        new Circumstances(
            places,
            () -> launcher.find("bash", "/bin") == null ? "sh" : "bash",
            () -> Circumstances.permissions(policy, sandbox::description),
            InstantSource.system());
    folderInstructions = new FolderInstructions(boundary);
    uncommitted =
        new UncommittedFiles(
            places.root(),
            new Git(places.root(), writable(places, settings), environment.ofCommand()));
  }

  @Override
  public Equipment equip(Consumer<String> notices, AbortSignal abort) {
    files.turnStarted();
    turnNotices = notices;
    List<SkillFile> skills = SkillFile.findAll(boundary, notices);
    List<Path> skillFolders = skills.stream().map(SkillFile::folder).toList();
    boundary.setSkillFolders(skillFolders);
    sandbox.turnStarted(skillFolders, notices);
    Equipment served = servers.equip(notices, abort);
    List<Tool> tools = new ArrayList<>(builtIn);
    tools.replaceAll(folderInstructions::watching);
    tools.replaceAll(tool -> new ObservedTool(tool, sandbox::enter));
    tools.add(new AskUserTool());
    tools.add(new ProposePlanTool(() -> policy == ApprovalPolicy.PLAN));
    tools.addAll(served.tools());
    String prompt = SystemPrompt.of(boundary, home.configFile(), skills, notices);
    uncommitted.turnStarted(abort);
    return new Equipment(
        prompt + served.systemPrompt() + circumstances.forPrompt(), List.copyOf(tools));
  }

  @Override
  public List<String> news() {
    List<String> news = new ArrayList<>();
    circumstances.news().ifPresent(news::add);
    uncommitted.news().ifPresent(news::add);
    news.addAll(folderInstructions.news(turnNotices));
    news.addAll(sandbox.news());
    news.addAll(jobs.news());
    return news;
  }

  @Override
  public void responded() {
    seen.responded();
    uncommitted.beforeCalls();
  }

  @Override
  public void forgetSeen() {
    seen.forget();
    circumstances.retell();
    uncommitted.retell();
    folderInstructions.forget();
    sandbox.retell();
    jobs.retell();
  }

  @Override
  public void usePolicy(ApprovalPolicy chosen) {
    if (policy == ApprovalPolicy.ALL) {
      sandbox.hosts().forgetSessionHosts(); // The policy has allowed them, not the user.
    }
    policy = chosen;
    sandbox.usePolicy(chosen);
  }

  @Override
  public Jobs jobs() {
    return jobs;
  }

  @Override
  public Grants grants() {
    return new GrantFolder(home.dataDir(), boundary.root(), "");
  }

  @Override
  public SandboxPermissions sandboxPermissions() {
    return sandbox;
  }

  Optional<String> sandboxObstacle() {
    return sandbox.obstacle();
  }

  @Override
  public List<Skill> skills() {
    return SkillFile.commands(boundary);
  }

  @Override
  public void close() {
    jobs.close();
    sandbox.close();
    servers.close();
  }

  private static List<Path> writable(Places places, Settings settings) {
    List<Path> folders = places.realRoots();
    settings.sandboxWrite().forEach(folder -> folders.add(Places.realOrSame(folder)));
    return folders;
  }
}
