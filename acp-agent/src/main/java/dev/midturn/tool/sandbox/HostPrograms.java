package dev.midturn.tool.sandbox;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the few programs that the sandbox itself needs outside, none of them the workspace's. */
record HostPrograms(ProcessLauncher launcher) {
  private static final Duration GIT_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_OUTPUT_BYTES = 16 << 20;

  /**
   * Runs git in {@code folder}. A command may have written the repository's config, so this is only
   * for subcommands that start no program by it, and git may fetch nothing that it lacks.
   */
  byte[] git(Path folder, byte[] input, String... arguments) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                "git",
                "-C",
                folder.toString(),
                "-c",
                "core.fsmonitor=false",
                "--no-replace-objects",
                "--literal-pathspecs"));
    line.addAll(List.of(arguments));
    return run(line, input, GIT_TIMEOUT);
  }

  byte[] git(Path folder, String... arguments) throws IOException {
    return git(folder, new byte[0], arguments);
  }

  /**
   * Returns the output, and throws if the program fails. It must read its input before it writes.
   */
  byte[] run(List<String> words, byte[] input, Duration timeout) throws IOException {
    List<String> line = new ArrayList<>(words);
    String program = words.get(0).startsWith("/") ? words.get(0) : launcher.find(words.get(0), "");
    if (program == null) {
      throw new IOException(words.get(0) + " is not installed");
    }
    line.set(0, program);
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.DISCARD);
    Map<String, String> variables = builder.environment();
    variables.clear();
    variables.putAll(launcher.environment().ofCommand());
    variables
        .keySet()
        .removeIf(name -> name.startsWith("GIT_") && !name.equals("GIT_CONFIG_GLOBAL"));
    variables.put("GIT_ALLOW_PROTOCOL", "none");
    variables.put("PATH", launcher.safeSearchPath());
    Process process = builder.directory(Path.of("/").toFile()).start();
    Daemons.after(timeout, process::destroyForcibly);
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write(input);
      }
      byte[] output = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
      if (process.waitFor() != 0) {
        throw new IOException(words.get(0) + " ended with status " + process.exitValue());
      }
      return output;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AbortSignal.Aborted();
    } finally {
      process.destroyForcibly();
    }
  }
}
