package dev.midturn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.Midturn;
import dev.midturn.config.Home;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.inbox.Store;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import java.util.Map;

/** What the commands share: {@link Midturn} with their flags, the store alone, and the version. */
public final class Wiring {
  private final Midturn midturn;

  /**
   * Reads the settings.
   *
   * @throws ConfigException if one of them cannot be used
   */
  public Wiring(Map<Option, String> flags, Map<String, String> env) {
    this.midturn = Midturn.from(flags, env);
  }

  static String version() {
    return requireNonNullElse(Wiring.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  static Store store(Home home) {
    return new SqliteStore(home.dataDir(), home.cacheDir());
  }

  Settings settings() {
    return midturn.settings();
  }

  SessionConfig config() {
    return midturn.config();
  }

  SessionHost host() {
    return midturn.open();
  }

  SessionHost host(SessionConfig config) {
    return midturn.withConfig(config).open();
  }
}
