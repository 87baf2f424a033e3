package dev.midturn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.ConfigException;
import dev.midturn.config.Home;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.model.Models;
import dev.midturn.session.Budgets;
import dev.midturn.session.Daemons;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.Toolboxes;
import java.util.Map;

/** Puts a host together from flags, the environment and the config file. */
public final class Wiring {
  private final Settings settings;
  private final Map<String, String> env;
  private final Models models;

  /**
   * Reads the settings.
   *
   * @throws ConfigException if one of them cannot be used
   */
  public Wiring(Map<Option, String> flags, Map<String, String> env) {
    this.settings = Settings.load(flags, env);
    this.env = env;
    // With no model yet, `midturn setup` may have run since.
    this.models =
        new Models(() -> settings.modelNames().isEmpty() ? Settings.load(flags, env) : settings);
  }

  static String version() {
    return requireNonNullElse(Wiring.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  static Store store(Home home) {
    return new SqliteStore(home.dataDir(), home.cacheDir());
  }

  Settings settings() {
    return settings;
  }

  SessionConfig config() {
    return new SessionConfig(
        settings.approve(),
        new Budgets(
            settings.maxRequests(), settings.maxTime(), settings.maxTokens(), settings.maxCost()),
        new Limits(settings.maxPending(), settings.maxReceipts()),
        null);
  }

  SessionHost host() {
    return host(config());
  }

  /** A host that is ready at once. SQLite and HTTP load beside whatever the caller does next. */
  SessionHost host(SessionConfig config) {
    Store store = store(settings.home());
    Daemons.named("warm-up").newThread(() -> warmUp(store)).start();
    return new SessionHost(
        store, models, workspace -> new Toolboxes(settings, env).open(workspace), config);
  }

  private void warmUp(Store store) {
    try {
      var unused = store.read(Tables::sessions);
      models.warmUp();
    } catch (Refusal | ConfigException e) {
      // The first request that needs it meets the same failure, and has somebody to tell.
    }
  }
}
