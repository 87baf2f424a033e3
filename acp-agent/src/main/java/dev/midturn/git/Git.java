package dev.midturn.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs git outside the sandbox. The agent may have written the repository's config, so hooks,
 * monitors and fetches are off.
 *
 * @param options git's own, which come before the subcommand
 */
public record Git(Programs programs, List<String> options, Duration timeout) {
  private static final List<String> SAFE =
      List.of(
          "git",
          "-c",
          "core.fsmonitor=false",
          "-c",
          "core.hooksPath=/dev/null",
          "-c",
          "core.quotePath=false");

  /**
   * The agent may be running git too, and a partial clone would fetch by a command of its config.
   */
  private static final Map<String, String> VARIABLES =
      Map.of("GIT_OPTIONAL_LOCKS", "0", "GIT_ALLOW_PROTOCOL", "");

  /** With time enough for any work on a large repository. */
  public Git(Path folder, List<Path> writable, Map<String, String> env) {
    this(new Programs(folder, env, writable), List.of(), Duration.ofHours(1));
  }

  public Git within(Duration limit) {
    return new Git(programs, options, limit);
  }

  /** For a bare repository of midturn's own, on which the user's settings have no effect. */
  public static Git bare(Path repository, List<Path> writable, String searchPath) {
    return new Git(
        repository,
        writable,
        Map.of("PATH", searchPath, "GIT_DIR", repository.toString(), "GIT_CONFIG_NOSYSTEM", "1"));
  }

  /** The same git, which runs none of the filters that a config of one of these scopes names. */
  public Git withoutFilters(Predicate<String> scopes, AbortSignal abort) throws IOException {
    Programs.Result filters =
        run(
            abort,
            "",
            1 << 20,
            "config",
            "-z",
            "--show-scope",
            "--name-only",
            "--get-regexp",
            "^filter\\.");
    if (filters.output().contains("\ufffd")) {
      throw new IOException("a filter's name is not UTF-8, so it cannot be turned off");
    }
    // These go in variables, because a key with "=" in it cannot be given with -c.
    Map<String, String> variables = new HashMap<>();
    String[] fields = filters.output().split("\0", -1);
    int count = 0;
    for (int i = 0; i + 1 < fields.length; i += 2) {
      if (scopes.test(fields[i])) {
        variables.put("GIT_CONFIG_KEY_" + count, fields[i + 1]);
        variables.put("GIT_CONFIG_VALUE_" + count++, "");
      }
    }
    variables.put("GIT_CONFIG_COUNT", String.valueOf(count));
    // Git before 2.31 would ignore the variables. It rejects --config-env, and so runs nothing.
    return count == 0 && filters.status() <= 1
        ? this
        : new Git(programs.with(variables), List.of("--config-env=midturn.unused=PATH"), timeout);
  }

  /** Gives git {@code input}, and waits for at most {@code maxBytes} of output. */
  public Programs.Result run(AbortSignal abort, String input, int maxBytes, String... arguments)
      throws IOException {
    return programs
        .with(VARIABLES)
        .run(line(arguments), input.getBytes(UTF_8), maxBytes, timeout, abort);
  }

  /** Starts git for a caller that talks to it, and ends it. */
  public Process start(String... arguments) throws IOException {
    return programs.with(VARIABLES).start(line(arguments), ProcessBuilder.Redirect.PIPE);
  }

  private List<String> line(String... arguments) {
    return Stream.of(SAFE, options, List.of(arguments)).flatMap(List::stream).toList();
  }
}
