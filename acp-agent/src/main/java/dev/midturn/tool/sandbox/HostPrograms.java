package dev.midturn.tool.sandbox;

import dev.midturn.git.Git;
import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs the few programs that the sandbox itself needs outside, none of them the workspace's. */
record HostPrograms(ProcessLauncher launcher) {
  private static final Duration GIT_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_OUTPUT_BYTES = 16 << 20;

  /**
   * Runs git in {@code folder}. A command may have written the repository's config, so this is only
   * for subcommands that start no program by it.
   */
  byte[] gitWithInput(Path folder, String input, String... arguments) throws IOException {
    Git git =
        new Git(in(folder), List.of("--no-replace-objects", "--literal-pathspecs"), GIT_TIMEOUT);
    return outputOf("git", git.run(new AbortSignal(), input, MAX_OUTPUT_BYTES, arguments));
  }

  byte[] git(Path folder, String... arguments) throws IOException {
    return gitWithInput(folder, "", arguments);
  }

  /** Returns the output, and throws if the program fails. */
  byte[] run(List<String> command, byte[] input, Duration timeout) throws IOException {
    return outputOf(
        command.get(0),
        in(Path.of("/")).run(command, input, MAX_OUTPUT_BYTES, timeout, new AbortSignal()));
  }

  private Programs in(Path folder) {
    Map<String, String> variables = launcher.environment().ofCommand();
    variables
        .keySet()
        .removeIf(name -> name.startsWith("GIT_") && !name.equals("GIT_CONFIG_GLOBAL"));
    return new Programs(folder, variables, launcher.writable());
  }

  private static byte[] outputOf(String program, Programs.Result result) throws IOException {
    if (result.status() != 0) {
      throw new IOException(program + " ended with status " + result.status());
    }
    return result.bytes();
  }
}
