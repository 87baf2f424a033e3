package dev.midturn.tool;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Grants;
import dev.midturn.port.Jobs;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Skill;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import dev.midturn.tool.file.EditFileTool;
import dev.midturn.tool.file.ReadFileTool;
import dev.midturn.tool.file.SeenFiles;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WorkspaceDiff;
import dev.midturn.tool.file.WriteFileTool;
import dev.midturn.tool.process.JobTable;
import dev.midturn.tool.process.JobTool;
import dev.midturn.tool.process.ShellTool;
import dev.midturn.tool.process.StartAgentTool;
import dev.midturn.tool.prompt.Circumstances;
import dev.midturn.tool.prompt.FolderInstructions;
import dev.midturn.tool.prompt.SkillFile;
import dev.midturn.tool.prompt.SystemPrompt;
import dev.midturn.tool.prompt.UncommittedFiles;
import dev.midturn.tool.sandbox.SandboxNews;
import dev.midturn.tool.search.ListFilesTool;
import dev.midturn.tool.search.SearchTool;
import dev.midturn.tool.web.WebFetchTool;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One agent's tools, and all that they remember between calls. Each agent has seen its own versions
 * of the files, so none overwrites what another has written unless it has read that (C6).
 */
final class SessionToolbox implements Toolbox {
  private enum Role {
    ROOT,
    CHILD,
    READ_ONLY_CHILD
  }

  private final WorkspaceTools shared;
  private final Role role;
  private final UncommittedFiles uncommitted;
  private final SeenFiles seen = new SeenFiles();
  private final JobTable jobs = new JobTable();
  private final SandboxNews sandboxNews;
  private final Circumstances circumstances;
  private final FolderInstructions folderInstructions;

  private volatile Consumer<String> turnNotices = notice -> {};

  /** That of a root, which closes {@code shared} with itself. */
  SessionToolbox(WorkspaceTools shared) {
    this(shared, Role.ROOT, new UncommittedFiles(shared.places.root(), shared.git));
  }

  private SessionToolbox(WorkspaceTools shared, Role role, UncommittedFiles uncommitted) {
    this.shared = shared;
    this.role = role;
    this.uncommitted = uncommitted;
    sandboxNews = shared.sandbox.listen();
    circumstances =
        new Circumstances(
            shared.places,
            () -> shared.launcher.find("bash", "/bin") == null ? "sh" : "bash",
            this::permissions,
            InstantSource.system());
    folderInstructions = new FolderInstructions(shared.boundary);
  }

  @Override
  public Equipment equip(Consumer<String> notices, AbortSignal abort) {
    turnNotices = notices;
    List<SkillFile> skills = SkillFile.findAll(shared.boundary, notices);
    if (role == Role.ROOT) {
      shared.turnStarted(skills, notices);
    }
    Equipment served = shared.servers.equip(notices, abort);
    List<Tool> tools = builtIn();
    tools.replaceAll(folderInstructions::watching);
    tools.replaceAll(tool -> new ObservedTool(tool, shared.sandbox::enter));
    tools.add(new StartAgentTool(jobs));
    tools.add(new AskUserTool());
    if (role == Role.ROOT) {
      tools.add(new ProposePlanTool(() -> shared.policy() == ApprovalPolicy.PLAN));
    }
    served.tools().stream().filter(tool -> !isReadOnly() || tool.onlyReads()).forEach(tools::add);
    String prompt = SystemPrompt.of(shared.boundary, shared.home.configFile(), skills, notices);
    uncommitted.turnStarted(abort);
    return new Equipment(
        prompt + served.systemPrompt() + circumstances.forPrompt(), List.copyOf(tools));
  }

  @Override
  public void prepare() {
    shared.prepare(this::builtIn);
  }

  @Override
  public List<String> news() {
    List<String> news = new ArrayList<>();
    circumstances.news().ifPresent(news::add);
    uncommitted.news().ifPresent(news::add);
    news.addAll(folderInstructions.news(turnNotices));
    news.addAll(sandboxNews.take());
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
    sandboxNews.retell();
    jobs.retell();
  }

  @Override
  public void usePolicy(ApprovalPolicy chosen) {
    shared.usePolicy(chosen);
  }

  @Override
  public Jobs jobs() {
    return jobs;
  }

  @Override
  public Grants grants() {
    return new GrantFolder(shared.home.dataDir(), shared.boundary.root(), "");
  }

  @Override
  public SandboxPermissions sandboxPermissions() {
    return shared.sandbox;
  }

  @Override
  public List<Skill> skills() {
    return SkillFile.commands(shared.boundary);
  }

  @Override
  public String diff(@Nullable String base, AbortSignal abort) throws ToolException {
    return new WorkspaceDiff(shared.boundary, shared.git).since(base, abort);
  }

  @Override
  public Toolbox forChild(boolean readOnly) {
    return new SessionToolbox(
        shared, readOnly ? Role.READ_ONLY_CHILD : Role.CHILD, uncommitted.forChild());
  }

  @Override
  public void close() {
    jobs.close();
    sandboxNews.close();
    if (role == Role.ROOT) {
      shared.close();
    }
  }

  private List<Tool> builtIn() {
    WorkspaceBoundary boundary = shared.boundary;
    List<Tool> tools = new ArrayList<>(List.of(new ReadFileTool(boundary, shared.files, seen)));
    if (!isReadOnly()) {
      tools.add(new WriteFileTool(boundary, shared.files, seen));
      tools.add(new EditFileTool(boundary, shared.files, seen));
    }
    tools.add(new ListFilesTool(boundary));
    tools.add(new SearchTool(boundary));
    if (!isReadOnly() || shared.policy().usesSandbox()) {
      tools.add(new ShellTool(shared.launcher, shared.sandbox, jobs, boundary, isReadOnly()));
    }
    tools.add(new JobTool(jobs));
    tools.add(new WebFetchTool(shared.sandbox.hosts()));
    tools.add(new UpdatePlanTool());
    return tools;
  }

  private boolean isReadOnly() {
    return role == Role.READ_ONLY_CHILD;
  }

  /** Only the root offers a plan, so while the user is planning a child simply cannot write. */
  private String permissions() {
    ApprovalPolicy policy = shared.policy();
    return isReadOnly() || (role == Role.CHILD && policy == ApprovalPolicy.PLAN)
        ? "reading in the workspace. Neither you nor a command of yours can change a file."
        : Circumstances.permissions(policy, shared.sandbox::description);
  }
}
