package dev.midturn;

import dev.midturn.checkpoint.FileCheckpoints;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.model.Models;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Notifier;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Version;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.Toolboxes;
import dev.midturn.tool.process.ChildEnvironment;
import dev.midturn.tool.process.NotifyCommand;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/**
 * Puts a {@link SessionHost} together from the user's settings and whatever you bring yourself. The
 * command line starts the same way, so the sessions are those that every front uses.
 *
 * <pre>{@code
 * try (SessionHost host = Midturn.fromUserSettings().open()) {
 *   Session session = host.create(Workspace.at(folder));
 *   Turn turn = session.send("Fix the failing test");
 *   session.submit(Submission.steer("Leave the public API alone"));
 *   turn.outcome().join();
 * }
 * }</pre>
 *
 * <p>It is immutable: each {@code with} method returns a new one.
 */
public final class Midturn {
  private final Settings settings;
  private final ModelCatalog models;
  private final Toolbox.Factory toolboxes;
  private final Path storeFolder;
  private final SessionConfig config;

  private Midturn(
      Settings settings,
      ModelCatalog models,
      Toolbox.Factory toolboxes,
      Path storeFolder,
      SessionConfig config) {
    this.settings = settings;
    this.models = models;
    this.toolboxes = toolboxes;
    this.storeFolder = storeFolder;
    this.config = config;
  }

  /**
   * Reads this process's {@code MIDTURN_*} variables and the user's config file.
   *
   * @throws ConfigException if a setting cannot be used
   */
  public static Midturn fromUserSettings() {
    return from(Map.of(), System.getenv());
  }

  /**
   * Reads {@code flags}, then the variables of {@code env}, then the config file that it leads to.
   *
   * @throws ConfigException if a setting cannot be used
   */
  public static Midturn from(Map<Option, String> flags, Map<String, String> env) {
    Settings settings = Settings.load(flags, env);
    return new Midturn(
        settings,
        // With no model yet, `midturn setup` may have run since.
        new Models(() -> settings.modelNames().isEmpty() ? Settings.load(flags, env) : settings),
        workspace -> new Toolboxes(settings, env).open(workspace),
        settings.home().dataDir(),
        new SessionConfig(
            settings.approve(),
            settings.budgets(),
            settings.limits(),
            settings.steerTiming(),
            null,
            false,
            settings.notifyCommand() == null
                ? Notifier.NONE
                : new NotifyCommand(
                    settings.notifyCommand(),
                    new ChildEnvironment(env, settings.secrets()),
                    settings.userHome())));
  }

  /** This build's version. */
  public static String version() {
    return Version.current();
  }

  /** Uses {@code model} in place of the configured ones. */
  public Midturn withModel(String name, Model model) {
    return new Midturn(settings, ModelCatalog.of(name, model), toolboxes, storeFolder, config);
  }

  /** Adds {@code tool} to the others. It takes the place of one with the same name. */
  public Midturn withTool(Tool tool) {
    return withToolboxes(workspace -> new ExtendedToolbox(toolboxes.open(workspace), tool));
  }

  /** Uses your tools and system prompt in place of the built-in ones. */
  public Midturn withToolboxes(Toolbox.Factory own) {
    return new Midturn(settings, models, own, storeFolder, config);
  }

  /** Keeps sessions in {@code folder}, apart from the user's own. */
  public Midturn withStore(Path folder) {
    return new Midturn(settings, models, toolboxes, folder.toAbsolutePath(), config);
  }

  /** Uses another approval policy, other budgets or other limits than {@link #config}. */
  public Midturn withConfig(SessionConfig own) {
    return new Midturn(settings, models, toolboxes, storeFolder, own);
  }

  public Settings settings() {
    return settings;
  }

  public SessionConfig config() {
    return config;
  }

  /** A host that is ready at once: SQLite and HTTP load with its first session. */
  public SessionHost open() {
    return new SessionHost(
        new SqliteStore(storeFolder, settings.home().cacheDir()),
        models,
        toolboxes,
        new FileCheckpoints(storeFolder, System.getenv()),
        config,
        Clock.systemUTC());
  }
}
