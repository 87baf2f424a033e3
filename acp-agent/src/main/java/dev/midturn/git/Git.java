package dev.midturn.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.SearchPath;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs git outside the sandbox. The agent may have written the repository's config, so hooks,
 * monitors and fetches are off, and git itself is never taken from a folder that it can write.
 */
public final class Git {
  /** Git printed more than its caller would take. */
  public static final class TooMuchOutput extends IOException {
    TooMuchOutput() {
      super("git printed too much");
    }
  }

  public record Answer(int status, String output) {}

  private final Path folder;
  private final List<Path> writable;
  private final Map<String, String> env;
  private final Map<String, String> config;

  /** Runs in {@code folder}. {@code writable} are the folders that the agent can change. */
  public Git(Path folder, List<Path> writable, Map<String, String> env) {
    this(folder, writable, env, Map.of());
  }

  private Git(
      Path folder, List<Path> writable, Map<String, String> env, Map<String, String> config) {
    this.folder = folder;
    this.writable = writable;
    this.env = env;
    this.config = config;
  }

  /** For a bare repository of midturn's own, on which the user's settings have no effect. */
  public static Git bare(Path repository, List<Path> writable, String searchPath) {
    return new Git(
        repository,
        writable,
        Map.of("PATH", searchPath, "GIT_DIR", repository.toString(), "GIT_CONFIG_NOSYSTEM", "1"));
  }

  public Git withConfig(Map<String, String> overrides) {
    return new Git(folder, writable, env, overrides);
  }

  /** Gives git {@code input}, and waits for at most {@code maxBytes} of output. */
  public Answer run(AbortSignal abort, String input, int maxBytes, String... arguments)
      throws IOException {
    Process git = start(arguments);
    Daemons.start("git input", () -> feed(git, input));
    try (AbortSignal.Registration stop = abort.onRaise(git::destroy)) {
      byte[] output = git.getInputStream().readNBytes(maxBytes + 1);
      if (output.length > maxBytes) {
        throw new TooMuchOutput();
      }
      // onExit needs a thread of the common pool, and a scan may have them all waiting for this.
      return new Answer(git.waitFor(), new String(output, UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AbortSignal.Aborted();
    } finally {
      git.destroy();
      abort.check();
    }
  }

  /** Starts git for a caller that talks to it, and ends it. */
  public Process start(String... arguments) throws IOException {
    SearchPath programs = new SearchPath(env.getOrDefault("PATH", ""), writable);
    String program =
        programs.find("git").orElseThrow(() -> new IOException("git is not installed"));
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(environment(programs));
    return builder.start();
  }

  private Map<String, String> environment(SearchPath programs) {
    Map<String, String> all = new HashMap<>(env);
    all.put("PATH", programs.toString());
    all.put("GIT_OPTIONAL_LOCKS", "0"); // The agent may be running git too.
    all.put("GIT_ALLOW_PROTOCOL", ""); // A partial clone would fetch, by a command of its config.
    Map<String, String> settings = new LinkedHashMap<>(config);
    settings.put("core.fsmonitor", "false");
    settings.put("core.hooksPath", "/dev/null");
    settings.put("core.quotePath", "false");
    // These go in variables, because a key with "=" in it cannot be given with -c.
    int count = 0;
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      all.put("GIT_CONFIG_KEY_" + count, setting.getKey());
      all.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
    }
    all.put("GIT_CONFIG_COUNT", String.valueOf(count));
    return all;
  }

  private static void feed(Process git, String input) {
    try (OutputStream pipe = git.getOutputStream()) {
      pipe.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // Git has ended without reading it all, and its exit status says why.
    }
  }
}
