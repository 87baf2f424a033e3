package dev.midturn.config;

import dev.midturn.io.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where midturn keeps its own files. They need not exist yet. */
public record Home(Path configFile, Path dataDir, Path cacheDir) {
  /** Everything under {@code MIDTURN_HOME} if that is set, and otherwise the XDG folders. */
  public static Home of(Map<String, String> env) {
    String own = env.getOrDefault("MIDTURN_HOME", "");
    if (!own.isEmpty()) {
      // An editor's settings reach us without a shell to expand the tilde.
      Path root = Path.of(Folders.expandHome(own, userHome(env))).toAbsolutePath();
      return new Home(root.resolve("config"), root.resolve("data"), root.resolve("cache"));
    }
    return new Home(
        xdg(env, "XDG_CONFIG_HOME", ".config").resolve("config"),
        xdg(env, "XDG_DATA_HOME", ".local/share"),
        xdg(env, "XDG_CACHE_HOME", ".cache"));
  }

  /** All that no tool may use. */
  public List<Path> ownPaths() {
    return List.of(configFile, dataDir, cacheDir);
  }

  /** The folder of OAuth tokens. As a part of the data folder, it is closed to every tool. */
  public Path signIns() {
    return dataDir.resolve("sign-ins");
  }

  private static Path xdg(Map<String, String> env, String variable, String fallback) {
    // The XDG specification has relative paths ignored.
    Path named = Path.of(env.getOrDefault(variable, ""));
    return (named.isAbsolute() ? named : userHome(env).resolve(fallback)).resolve("midturn");
  }

  static Path userHome(Map<String, String> env) {
    Path named = Path.of(env.getOrDefault("HOME", ""));
    return named.isAbsolute() ? named : Path.of(System.getProperty("user.home"));
  }
}
