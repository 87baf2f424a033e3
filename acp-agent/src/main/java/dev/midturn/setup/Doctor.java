package dev.midturn.setup;

import static java.util.Objects.requireNonNull;

import dev.midturn.Midturn;
import dev.midturn.config.ApiKey;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Home;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.model.ModelCheck;
import dev.midturn.model.facts.KnownModels;
import dev.midturn.port.ModelException;
import dev.midturn.port.Workspace;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.Toolboxes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks one thing after the other that a session needs, and names the first that fails. */
public final class Doctor {
  /** A step went wrong. The message says what to do. */
  static final class Finding extends Exception {
    Finding(@Nullable String message) {
      super(message, null, false, false);
    }
  }

  @FunctionalInterface
  private interface Step {
    /** Returns what it found to be in order. */
    String check() throws Finding, ModelException, IOException;
  }

  private final Map<Option, String> flags;
  private final Map<String, String> env;
  private final Consumer<String> lines;
  private @Nullable Midturn midturn;

  public Doctor(Map<Option, String> flags, Map<String, String> env, Consumer<String> lines) {
    this.flags = flags;
    this.env = env;
    this.lines = lines;
  }

  /** The trial task works in {@code scratch}, and stores its session there. */
  public boolean run(Path scratch) {
    TrialTask task = new TrialTask(scratch);
    return passes("config", this::checkConfig)
        && passes("key", this::checkKey)
        && passes("store", this::checkStore)
        && reportSandbox(scratch)
        && passes("model", this::checkModel)
        && passes("tool call", () -> task.runUntilAnswered(midturn()))
        && passes("steer", task::checkSteer);
  }

  private boolean passes(String name, Step step) {
    try {
      lines.accept("ok      %-10s %s".formatted(name, step.check()));
      return true;
    } catch (Finding | ModelException | IOException | ConfigException | Refusal e) {
      boolean aboutKey =
          e instanceof ModelException refused && refused.kind() == ModelException.Kind.KEY_REFUSED;
      lines.accept("FAILED  %-10s %s".formatted(aboutKey ? "key" : name, e.getMessage()));
      return false;
    }
  }

  /** A session works without a sandbox, so a missing one stops nothing. */
  private boolean reportSandbox(Path scratch) {
    lines.accept(
        new Toolboxes(midturn().settings(), env)
            .sandboxObstacle(Workspace.at(scratch))
            .map(why -> "MISSING sandbox    Each command will ask first. " + why)
            .orElse("ok      sandbox    commands run in one"));
    return true;
  }

  private String checkConfig() throws Finding, ModelException {
    midturn = Midturn.from(flags, env);
    List<String> names = midturn.settings().modelNames();
    if (names.isEmpty() || names.get(0).equals(Settings.DEMO)) {
      throw new Finding(
          "No model is configured, or only the scripted demo. Run `midturn setup`, or pass --model.");
    }
    return "%s at %s, through the %s API"
        .formatted(model().name(), model().endpoint(), model().endpoint().api().label());
  }

  private String checkKey() throws Finding, ModelException {
    ApiKey key = model().endpoint().key();
    if (key.secret() == null && key.variable() != null) {
      throw new Finding(key.variable() + " is not set. Set it, or run `midturn setup`.");
    }
    return key.secret() == null && key.signIns() == null
        ? "none is sent to this address"
        : "from " + key;
  }

  private String checkStore() {
    Home home = midturn().settings().home();
    try (Store store = new SqliteStore(home.dataDir(), home.cacheDir())) {
      var unused = store.write(tables -> tables.sessions().list(null, null, 1));
    }
    return home.dataDir().toString();
  }

  private String checkModel() throws ModelException {
    ModelCheck.run(model());
    return "it answers, and has "
        + ModelReport.describe(model(), new KnownModels(midturn().settings()));
  }

  private ModelSettings model() throws ModelException {
    Settings settings = midturn().settings();
    return settings.require(settings.choose(settings.modelNames().get(0)));
  }

  private Midturn midturn() {
    return requireNonNull(midturn);
  }
}
