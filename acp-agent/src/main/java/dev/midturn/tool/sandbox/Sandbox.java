package dev.midturn.tool.sandbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.AbortableLock;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Grants;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Tool;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.PrivateTemp;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.process.Confinement;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.process.Questions;
import dev.midturn.tool.sandbox.network.HostPermissions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * A session's sandbox. It is used under the policies {@code auto} and {@code plan}, and starts with
 * {@link #prepare} or the first command.
 */
public final class Sandbox
    implements Confinement, PrivateTemp.Finder, SandboxPermissions, AutoCloseable {
  private final SandboxParts parts;
  private final AtomicLong changes = new AtomicLong();

  /** Agents plan their commands one at a time, so that one answer of the user's serves them all. */
  private final AbortableLock planning = new AbortableLock();

  private volatile ApprovalPolicy policy = ApprovalPolicy.ASK;
  private volatile boolean closed;
  private volatile List<Path> skills = List.of();
  private volatile @Nullable OpenSandbox open;

  @GuardedBy("this")
  private @Nullable Enforcer enforcer;

  /** Why there is none and how to get one, once that has been found out. */
  @GuardedBy("this")
  private @Nullable String obstacle;

  /** {@code remembered} gives the workspace's lasting permissions of one kind. */
  public Sandbox(
      Places places,
      Settings settings,
      SecretFiles secrets,
      ProcessLauncher launcher,
      WorkspaceCache cache,
      Function<String, Grants> remembered) {
    Questions questions = new Questions();
    RunningCommands commands = new RunningCommands();
    parts =
        new SandboxParts(
            places,
            settings,
            secrets,
            launcher,
            cache,
            questions,
            commands,
            new HostPermissions(settings, remembered.apply("hosts"), questions, commands),
            new LocalSettings(remembered.apply("local-settings"), questions));
  }

  public void usePolicy(ApprovalPolicy chosen) {
    policy = chosen;
  }

  public HostPermissions hosts() {
    return parts.hosts();
  }

  /** Commands may read the real folders {@code skills}. */
  public void turnStarted(List<Path> skills, Consumer<String> notices) {
    this.skills = skills;
    parts.commands().reportTo(notices);
    parts.hosts().forgetDenials();
  }

  /** Hears of each call of a built-in tool, until the result is closed. */
  public AbortSignal.Registration enter(
      Tool.Effect effect, Tool.Action action, Tool.Context call, AbortSignal yielded) {
    if (effect == Tool.Effect.EDIT || action.has(Tool.Trait.SANDBOXED)) {
      changes.incrementAndGet();
    }
    // The calls that make way for steers are those that wait for a command.
    return action.yieldsTo() == null ? () -> {} : parts.questions().askThrough(call, yielded);
  }

  /** What the model should know of commands. This starts nothing. */
  public synchronized String description() {
    return enforcer()
        .map(
            system ->
                "Commands too, as they run in a sandbox. They can "
                    + (isReadOnly() ? "change nothing in" : "change only")
                    + " the workspace, and see neither secrets nor the user's other files; ~ holds just caches. "
                    + system.description()
                    + " HTTP and HTTPS work, and a new host asks the user. The user can open your servers on localhost.")
        .orElseGet(
            () ->
                "There is no sandbox, so each command asks the user and then runs unconfined, with all their rights. "
                    + obstacleSoFar());
  }

  /** Tries to start, and says why that failed and what to do about it. */
  public synchronized Optional<String> obstacle() {
    OpenSandbox sandbox = ensureOpen();
    return sandbox != null && isReady(sandbox) ? Optional.empty() : Optional.of(obstacleSoFar());
  }

  /** Does ahead of time what a first command would wait for. It asks and changes nothing. */
  public void prepare(AbortSignal abort) throws IOException {
    OpenSandbox sandbox = policy.usesSandbox() ? ensureOpen() : null;
    if (sandbox != null) {
      try (AbortSignal.Registration turn = planning.acquire(abort)) {
        sandbox.prepare(abort);
      }
    }
  }

  /** For each agent that uses the sandbox. */
  public SandboxNews listen() {
    return parts.commands().listen();
  }

  @Override
  public boolean isActive() {
    if (!policy.usesSandbox()) {
      return false;
    }
    OpenSandbox sandbox = ensureOpen();
    boolean active = sandbox != null && succeeds(sandbox, sandbox.network::start);
    if (!active) {
      parts
          .commands()
          .tellUserOnce("There is no sandbox, so each command asks first. " + obstacleSoFar());
    }
    return active;
  }

  @Override
  public boolean isReadOnly() {
    return policy == ApprovalPolicy.PLAN;
  }

  @Override
  public OptionalLong unaskedChanges() {
    if (!policy.usesSandbox()) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(parts.commands().isIdle() ? changes.get() : changes.addAndGet(1));
  }

  @Override
  public Planned plan(Request request, AbortSignal abort) throws IOException {
    OpenSandbox sandbox = ensureOpen();
    Planned planned;
    try (AbortSignal.Registration turn = planning.acquire(abort)) {
      planned = sandbox == null ? null : sandbox.plan(request, skills, abort);
    }
    // The proxy has had the time of the snapshot and of the planning to start.
    if (planned == null || sandbox == null || !isReady(sandbox)) {
      throw new IOException("there is no sandbox. " + obstacleSoFar());
    }
    return planned;
  }

  @Override
  public Optional<PrivateTemp> around(Path path) {
    return enforcer()
        .filter(system -> policy.usesSandbox() && system.mayBeTemp(path))
        .map(system -> ensureOpen())
        .map(it -> new PrivateTemp(it.layout.temp(), it.layout.keeper().temp()))
        .filter(temp -> path.startsWith(temp.seenAs()));
  }

  @Override
  public List<Entry> list() {
    List<Entry> entries = new ArrayList<>(parts.hosts().list());
    parts.localSettings().entry().ifPresent(entries::add);
    return entries;
  }

  @Override
  public void allowHost(String host) throws IOException {
    parts.hosts().allowHost(host);
  }

  @Override
  public void close() {
    closed = true;
    OpenSandbox known = open;
    if (known != null) {
      known.close();
    }
  }

  private boolean isReady(OpenSandbox sandbox) {
    return succeeds(sandbox, sandbox.network::awaitReady);
  }

  private synchronized boolean succeeds(OpenSandbox sandbox, IORunnable start) {
    try {
      start.run();
      return true;
    } catch (IOException e) {
      obstacle = "It did not start: " + e.getMessage();
      sandbox.close();
      open = null;
      return false;
    }
  }

  private synchronized String obstacleSoFar() {
    return obstacle == null ? "The session has ended." : obstacle;
  }

  /** Empty if there can be no sandbox. This starts nothing. */
  private synchronized Optional<Enforcer> enforcer() {
    if (enforcer == null && obstacle == null) {
      try {
        Enforcer found = findEnforcer();
        found.checkWorkspace(Places.realOrSame(parts.places().root()));
        enforcer = found;
      } catch (IOException e) {
        obstacle = e.getMessage();
      }
    }
    return obstacle == null ? Optional.ofNullable(enforcer) : Optional.empty();
  }

  private synchronized @Nullable OpenSandbox ensureOpen() {
    OpenSandbox known = open;
    if (known != null && known.isAlive()) {
      return known;
    } else if (known != null && isReady(known)) { // One that never was ready is not tried again.
      known.close();
    }
    open = null;
    Enforcer system = enforcer().orElse(null);
    try {
      if (system != null && !closed) {
        open = OpenSandbox.start(system, parts);
      }
    } catch (IOException e) {
      obstacle = "It did not start: " + reason(e, system);
    }
    if (closed) {
      close();
    }
    return open;
  }

  /** Only what bubblewrap or nsenter says themselves points to the system's settings. */
  private static String reason(IOException failure, @Nullable Enforcer system) {
    String message = String.valueOf(failure.getMessage());
    return system instanceof Bubblewrap && message.matches("(?s)(?:bwrap|nsenter):.*")
        ? message + ". " + new Obstacles(Path.of("/")).remedy()
        : (failure.getClass() == IOException.class ? message : failure) + ".";
  }

  private Enforcer findEnforcer() throws IOException {
    if (parts.places().includesHome()) {
      throw new IOException(
          "The workspace takes in your home folder. Start midturn in a project's folder to get one.");
    } else if (System.getProperty("os.name").startsWith("Mac")) {
      return new Seatbelt("/usr/bin/sandbox-exec");
    }
    String bwrap = parts.launcher().find("bwrap", "");
    String nsenter = parts.launcher().find("nsenter", "/usr/bin");
    if (bwrap == null || nsenter == null) {
      throw new IOException(
          "To get one, install the packages bubblewrap and util-linux, as with `sudo apt install bubblewrap`.");
    }
    return new Bubblewrap(bwrap, nsenter);
  }
}
