package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.concurrent.Daemons;
import dev.midturn.front.server.Server;
import dev.midturn.tool.Toolboxes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the commands that run a server both do. */
final class Serving {
  /** A service manager may give two seconds, as an editor does (S8). */
  private static final Duration EXIT_TIMEOUT = Duration.ofMillis(1_500);

  private Serving() {}

  /**
   * Reading needs no approval, so the file tools must not reach {@code secrets} even in a
   * workspace.
   */
  static Midturn keepingSecrets(
      CommonOptions options, Map<String, String> env, @Nullable Path... secrets) {
    Midturn configured = Midturn.from(options.flags(), env);
    var closed = Stream.of(secrets).filter(Objects::nonNull).map(Path::toAbsolutePath).toList();
    return configured.withToolboxes(new Toolboxes(configured.settings(), env, closed));
  }

  static void closeAtExit(Server server) {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Daemons.runFor(EXIT_TIMEOUT, "stopping", server::close)));
  }
}
