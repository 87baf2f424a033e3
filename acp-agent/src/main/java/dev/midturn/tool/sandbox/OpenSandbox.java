package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.process.Confinement;
import dev.midturn.tool.process.ProcessGroup;
import dev.midturn.tool.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A sandbox whose keeper and proxy have started. It plans and starts commands. */
final class OpenSandbox implements AutoCloseable {
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  /** Git must find a masked file unchanged, or a reset or a stash would try to replace it. */
  private static final String REFRESH_INDEX = "git update-index -q --refresh >/dev/null 2>&1; ";

  final SandboxParts parts;
  final Path root;
  final Layout layout;
  final SandboxNetwork network;
  final RulePlanner planner;
  final AutoRunCheck autoRun;
  final GitRequests gitRequests;
  private final MountPoints points;

  /** The jobs whose new auto-run files are still to be looked for. */
  private final Set<Supervision> jobs = ConcurrentHashMap.newKeySet();

  private OpenSandbox(SandboxParts parts, Layout layout, SandboxNetwork network) {
    this.parts = parts;
    this.layout = layout;
    this.network = network;
    root = Places.realOrSame(parts.places().root());
    HostPrograms programs = new HostPrograms(parts.launcher());
    planner = new RulePlanner(parts.places(), parts.settings(), parts.secrets(), layout, programs);
    KnownVersions known = new KnownVersions(programs);
    autoRun = new AutoRunCheck(root, known, parts.cache(), parts.questions());
    gitRequests = new GitRequests(layout, programs, parts.questions(), parts.commands());
    points = new MountPoints(layout.homeRule(), parts.cache().mountLedger());
  }

  static OpenSandbox start(Enforcer enforcer, SandboxParts parts) throws IOException {
    Path ownHome = parts.cache().openHome();
    Keeper keeper =
        Keeper.start(parts.launcher(), enforcer.keeperWrapper(), parts.cache().takeExpired());
    OpenSandbox sandbox = null;
    try {
      sandbox =
          new OpenSandbox(
              parts,
              new Layout(enforcer, keeper, Places.realOrSame(parts.places().userHome()), ownHome),
              enforcer.openNetwork(keeper, parts.launcher(), parts.hosts()));
      sandbox.points.removeStale();
      sandbox.gitRequests.install();
      sandbox.probe();
      return sandbox;
    } catch (IOException | RuntimeException e) {
      if (sandbox != null) {
        sandbox.close();
      }
      keeper.release();
      throw e;
    }
  }

  boolean isAlive() {
    return layout.keeper().process().isAlive() && network.isAlive();
  }

  /**
   * Lists the workspace, and reads the user's settings as if it were empty, which changes nothing.
   */
  void prepare(AbortSignal abort) throws IOException {
    var unusedFirst = planner.survey(abort); // It finds out whether the second should watch.
    WorkspaceSurvey empty = new WorkspaceSurvey(planner.survey(abort).tops(), List.of(), List.of());
    var unused = planner.plan(empty, false, List.of(), network.proxyPort(), abort);
  }

  Confinement.Planned plan(Confinement.Request request, List<Path> skills, AbortSignal abort)
      throws IOException {
    autoRun.known().beforeCommand(parts.places().realRoots());
    jobs.removeIf(Supervision::checkJob);
    RulePlanner.Plan plan =
        planner.plan(
            surveyAndAsk(abort),
            parts.localSettings().areShown(),
            skills,
            network.proxyPort(),
            abort);
    FileRules rules = plan.rules();
    request.readOnly().forEach(rules::protect);
    if (!request.writes()) {
      rules.protectAll();
    }
    // The user goes on working while a job runs, so its changes could not be told from theirs.
    AutoRunSnapshot before =
        AutoRunSnapshot.before(
            planner.autoRunEntries(plan.survey(), plan.survey().repositories()),
            rules,
            request.background());
    before.files().forEach((file, version) -> autoRun.known().add(file, version.content()));
    gitRequests.putOnPath(plan.variables());
    List<String> wrapper =
        layout
            .enforcer()
            .wrapper(
                rules,
                layout.keeper(),
                points,
                root,
                network.othersPorts(parts.commands().isIdle()));
    boolean refresh = plan.masksTrackedFiles() && request.command().contains("git");
    return () -> {
      tellWhatIsHidden(plan.hidden());
      Supervision supervision = new Supervision(this, request, plan, before);
      try {
        ProcessGroup group =
            parts
                .launcher()
                .shell(
                    wrapper,
                    (refresh ? REFRESH_INDEX : "") + request.command(),
                    plan.variables(),
                    request.background());
        if (request.background()) {
          jobs.add(supervision);
        }
        return new Confinement.Started(group, supervision);
      } catch (IOException e) {
        supervision.abandon();
        throw e;
      }
    };
  }

  @Override
  public void close() {
    network.close();
    planner.close();
    layout.keeper().release();
  }

  private WorkspaceSurvey surveyAndAsk(AbortSignal abort) {
    WorkspaceSurvey survey = planner.survey(abort);
    List<Path> localSettings = planner.localSettings(survey);
    if (localSettings.isEmpty() || parts.localSettings().isDecided()) {
      return survey;
    }
    parts.localSettings().ask(localSettings, root, abort::check);
    return planner.survey(abort); // The answer may have taken long.
  }

  private void tellWhatIsHidden(List<Path> hidden) {
    if (!hidden.isEmpty()) {
      String news =
          "The sandbox hides %s from commands, so a build or a test may give another result than it would outside."
              .formatted(FileNames.list(hidden, root));
      parts.commands().tellUserOnce(news + " See `/permissions` and the setting sandbox-read.");
      parts.commands().tellModelOnce(news + " Git leaves those files out.");
    }
    List<String> withheld = Variables.withheld(parts.launcher().environment().ofCommand());
    if (!withheld.isEmpty()) {
      parts
          .commands()
          .tellModelOnce(
              "Commands in the sandbox lack the variables " + String.join(", ", withheld) + ".");
    }
  }

  /** Runs a command that does nothing, so that no real one is taken to have failed by itself. */
  private void probe() throws IOException {
    List<String> wrapper =
        layout
            .enforcer()
            .wrapper(layout.baseRules(), layout.keeper(), points, Path.of("/"), Set.of());
    ProcessGroup group = parts.launcher().plainShell(wrapper, "exit 0");
    try {
      if (!group.leader().waitFor(PROBE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        throw new IOException("it hangs");
      } else if (group.leader().exitValue() != 0) {
        throw new IOException(
            requireNonNullElse(group.leader().inputReader(UTF_8).readLine(), "it gave no reason"));
      }
    } catch (InterruptedException e) {
      throw AbortSignal.interrupted();
    } finally {
      group.stop();
    }
  }
}
