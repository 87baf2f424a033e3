package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.PrivateTemp;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.process.Confinement;
import dev.midturn.tool.process.ProcessGroup;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A session's sandbox. It is used under the policy {@code auto}, and nothing of it starts before
 * the first command.
 */
public final class Sandbox implements Confinement, PrivateTemp.Finder, AutoCloseable {
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  /**
   * With no network these are of no use, except to be printed. A proxy would get localhost's
   * traffic.
   */
  private static final Pattern WITHHELD_VARIABLE =
      Pattern.compile(
          "(?i)(?:.*_)?(?:\\w*(?:token|secret|password|passwd|apikey)|pass|pat|key|credentials?|auth)(?:_.*)?|(?:https?|all)_proxy");

  private static final Pattern GIT_SETTING = Pattern.compile("GIT_CONFIG_KEY_\\d+");
  private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/@\\s:]*:[^/@\\s]+@");

  /** These tools do not run without a cache that they can write to. */
  private static final List<String> CACHE_VARIABLES =
      List.of("GOCACHE", "UV_CACHE_DIR", "CCACHE_DIR", "ZIG_GLOBAL_CACHE_DIR");

  private record Running(Enforcer enforcer, Keeper keeper, RulePlanner planner) {}

  private final Places places;
  private final Settings settings;
  private final SecretFiles secrets;
  private final ProcessLauncher launcher;
  private volatile boolean wanted;
  private volatile boolean closed;
  private volatile Consumer<String> notices = notice -> {};
  private volatile @Nullable Running running;

  @GuardedBy("this")
  private @Nullable Enforcer enforcer;

  /** Why there is none, once that has been found out. */
  @GuardedBy("this")
  private @Nullable String obstacle;

  @GuardedBy("this")
  private boolean obstacleTold;

  public Sandbox(Places places, Settings settings, SecretFiles secrets, ProcessLauncher launcher) {
    this.places = places;
    this.settings = settings;
    this.secrets = secrets;
    this.launcher = launcher;
  }

  public void setWanted(boolean wanted) {
    this.wanted = wanted;
  }

  /** Where to say, once, that no sandbox can start. */
  public void reportTo(Consumer<String> notices) {
    this.notices = notices;
  }

  /**
   * What the model should know of it; empty if there is none, as far as is known without trying.
   */
  public Optional<String> description() {
    return enforcer().map(Enforcer::description);
  }

  @Override
  public boolean isActive() {
    if (!wanted) {
      return false;
    }
    boolean active = ensureRunning() != null;
    untoldObstacle()
        .ifPresent(
            reason -> notices.accept("There is no sandbox, so each command asks first. " + reason));
    return active;
  }

  @Override
  public Optional<PrivateTemp> around(Path path) {
    return enforcer()
        .filter(system -> wanted && system.mayBeTemp(path))
        .map(system -> ensureRunning())
        .map(it -> new PrivateTemp(it.enforcer().tempAsSeen(it.keeper()), it.keeper().temp()))
        .filter(temp -> path.startsWith(temp.seenAs()));
  }

  @Override
  public Started start(String command, AbortSignal abort) throws IOException {
    Running sandbox = ensureRunning();
    if (sandbox == null) {
      throw new IOException("the sandbox has ended.");
    }
    FileRules rules = sandbox.planner().plan(abort);
    SandboxHint hint = new SandboxHint(command, rules, places.root(), places.userHome());
    return new Started(
        launch(sandbox, rules, command),
        (failed, output) -> removeForbidden(rules) + hint.of(failed, output));
  }

  @Override
  public void close() {
    closed = true;
    Running known = running;
    if (known != null) {
      known.keeper().release();
    }
  }

  /** Empty if there can be no sandbox. This starts nothing. */
  private synchronized Optional<Enforcer> enforcer() {
    if (enforcer == null && obstacle == null) {
      try {
        enforcer = findEnforcer();
      } catch (IOException e) {
        obstacle = e.getMessage();
      }
    }
    return obstacle == null ? Optional.ofNullable(enforcer) : Optional.empty();
  }

  private synchronized @Nullable Running ensureRunning() {
    Running known = running;
    if (known != null && known.keeper().process().isAlive()) {
      return known;
    }
    running = null;
    try {
      Optional<Enforcer> system = enforcer();
      if (system.isPresent() && !closed) {
        running = open(system.get());
      }
    } catch (IOException e) {
      obstacle = e.getMessage();
    }
    if (closed) {
      close();
    }
    return running;
  }

  /** Why there is no sandbox, the first time that there is a reason. */
  private synchronized Optional<String> untoldObstacle() {
    boolean untold = !obstacleTold;
    obstacleTold = obstacle != null;
    return Optional.ofNullable(obstacle).filter(reason -> untold);
  }

  private Running open(Enforcer system) throws IOException {
    try {
      Keeper keeper = Keeper.start(launcher, system.keeperWrapper());
      Running sandbox =
          new Running(
              system,
              keeper,
              new RulePlanner(places, settings, secrets, launcher.environment().ofCommand()));
      try {
        probe(sandbox);
      } catch (IOException e) {
        keeper.release();
        throw e;
      }
      return sandbox;
    } catch (IOException e) {
      throw new IOException(
          "It did not start: "
              + e.getMessage()
              + (system instanceof Bubblewrap
                  ? ". Bubblewrap needs user namespaces, which containers and AppArmor often forbid."
                  : ".")
              + " On a machine that is a sandbox itself, pass --approve all.",
          e);
    }
  }

  private Enforcer findEnforcer() throws IOException {
    if (places.includesHome()) {
      throw new IOException(
          "The workspace takes in your home folder. Start midturn in a project's folder to get one.");
    } else if (System.getProperty("os.name").startsWith("Mac")) {
      return new Seatbelt("/usr/bin/sandbox-exec");
    }
    String bwrap = launcher.find("bwrap", "");
    String nsenter = launcher.find("nsenter", "/usr/bin");
    if (bwrap == null || nsenter == null) {
      throw new IOException(
          "To get one, install the packages bubblewrap and util-linux, as with `sudo apt install bubblewrap`.");
    }
    return new Bubblewrap(bwrap, nsenter);
  }

  /** Runs a command that does nothing, so that no real one is taken to have failed by itself. */
  private void probe(Running sandbox) throws IOException {
    ProcessGroup group = launch(sandbox, new FileRules(), "exit 0");
    try {
      if (!group.leader().waitFor(PROBE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        throw new IOException("it hangs");
      } else if (group.leader().exitValue() != 0) {
        throw new IOException(
            requireNonNullElse(group.leader().inputReader(UTF_8).readLine(), "it gave no reason"));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AbortSignal.Aborted();
    } finally {
      group.stop();
    }
  }

  private ProcessGroup launch(Running sandbox, FileRules rules, String command) throws IOException {
    Path temp = sandbox.enforcer().tempAsSeen(sandbox.keeper());
    Map<String, String> variables = launcher.environment().ofCommand();
    variables.entrySet().removeIf(variable -> isWithheld(variable.getKey(), variable.getValue()));
    variables.put("TMPDIR", temp.toString());
    for (String name : CACHE_VARIABLES) {
      String own = variables.getOrDefault(name, "");
      if (!own.startsWith("/")
          || rules.at(Places.realOrSame(Path.of(own))) != FileRules.Access.WRITE) {
        variables.put(name, temp.resolve(name.toLowerCase(Locale.ROOT)).toString());
      }
    }
    List<String> wrapper =
        sandbox
            .enforcer()
            .wrapper(
                rules,
                sandbox.keeper(),
                Places.realOrSame(places.root()),
                variables.getOrDefault("PATH", ""));
    return launcher.shell(wrapper, command, variables);
  }

  private static boolean isWithheld(String name, String value) {
    return (WITHHELD_VARIABLE.matcher(name).matches() && !GIT_SETTING.matcher(name).matches())
        || PASSWORD_IN_URL.matcher(value).find();
  }

  private static String removeForbidden(FileRules rules) {
    StringBuilder report = new StringBuilder();
    for (Path file : rules.forbidden()) {
      try {
        if (Files.deleteIfExists(file)) {
          report.append("\n[The sandbox does not allow " + file + ", so it was removed.]");
        }
      } catch (IOException e) {
        report.append(
            "\n[The sandbox does not allow " + file + " and could not remove it. Tell the user.]");
      }
    }
    return report.toString();
  }
}
