package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.SearchPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Runs git on one repository and work tree. Text goes in and out as ISO 8859-1, so that file names
 * keep their bytes.
 */
record Git(Path repository, Path workTree, Map<String, String> env, SearchPath programs) {
  /** The names of about a million files. */
  private static final int MAX_OUTPUT_BYTES = 64 << 20;

  /** A command that is running. */
  record Running(Process process, String name, Path errors) implements AutoCloseable {
    /** Waits for its output. Exit codes up to {@code lastGoodCode} are no failure. */
    String output(AbortSignal abort, int lastGoodCode) throws IOException {
      try (AbortSignal.Registration stop = abort.onRaise(process::destroy)) {
        byte[] output = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
        if (output.length == MAX_OUTPUT_BYTES) {
          throw new IOException("the workspace has too many files");
        }
        if (process.waitFor() > lastGoodCode) {
          throw new IOException(
              "git "
                  + name
                  + " failed: "
                  + Excerpt.firstLine(new String(Files.readAllBytes(errors), UTF_8), 200));
        }
        return new String(output, ISO_8859_1);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AbortSignal.Aborted();
      } finally {
        abort.check();
      }
    }

    @Override
    public void close() {
      process.destroy();
    }
  }

  Git(Path repository, Path workTree, Map<String, String> env) {
    this(
        repository, workTree, env, new SearchPath(env.getOrDefault("PATH", ""), List.of(workTree)));
  }

  /** {@code records} go to its input, each ended by a NUL. */
  Running start(Collection<String> records, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(programs.find("git").orElseThrow(() -> new IOException("git is not installed")));
    command.addAll(List.of(arguments));
    Path errors = repository.resolve(arguments[0] + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(workTree.toFile()).redirectError(errors.toFile());
    if (!records.isEmpty()) {
      // From a file, so that neither side can wait for the other's pipe.
      builder.redirectInput(
          Files.write(
                  repository.resolve("input"),
                  (String.join("\0", records) + "\0").getBytes(ISO_8859_1))
              .toFile());
    }
    builder.environment().clear();
    builder.environment().put("PATH", programs.toString());
    for (String kept : List.of("HOME", "XDG_CONFIG_HOME")) {
      builder.environment().compute(kept, (name, none) -> env.get(name));
    }
    builder
        .environment()
        .putAll(Map.of("GIT_DIR", repository.toString(), "GIT_WORK_TREE", workTree.toString()));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      return new Running(process, arguments[0], errors);
    } catch (IOException e) {
      throw new IOException("git cannot be started", e);
    }
  }

  @CanIgnoreReturnValue
  String run(AbortSignal abort, Collection<String> records, String... arguments)
      throws IOException {
    try (Running running = start(records, arguments)) {
      return running.output(abort, 0);
    }
  }

  /** The file that git calls {@code name}. */
  Path file(String name) {
    return workTree.resolve(new String(name.getBytes(ISO_8859_1), UTF_8));
  }

  static List<String> records(String output) {
    return output.isEmpty()
        ? List.of()
        : List.of(output.substring(0, output.length() - 1).split("\0", -1));
  }
}
