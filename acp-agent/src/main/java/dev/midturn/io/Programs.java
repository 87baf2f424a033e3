package dev.midturn.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the system's own programs outside the sandbox, such as git and gpg.
 *
 * @param env all of their variables
 * @param writable the folders that the agent can change, from which no program is taken
 */
public record Programs(Path folder, Map<String, String> env, List<Path> writable) {
  /** The time between TERM and KILL, in which git and editors clean up. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** A program printed more than its caller would take. */
  public static final class TooMuchOutput extends IOException {
    TooMuchOutput(String program) {
      super(program + " printed too much");
    }
  }

  /** A program was stopped at its timeout. */
  public static final class TimedOut extends IOException {
    TimedOut(String program) {
      super(program + " took too long");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  public record Result(int status, byte[] bytes) {
    public String output() {
      return new String(bytes, UTF_8);
    }
  }

  /** The same, with {@code more} variables. */
  public Programs with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(env);
    all.putAll(more);
    return new Programs(folder, all, writable);
  }

  public Optional<String> find(String program) {
    return program.startsWith("/") ? Optional.of(program) : searchPath().find(program);
  }

  /**
   * Gives a program {@code input}, and waits for its end.
   *
   * @param maxBytes 0 to discard its output, which a child that it leaves behind could keep open
   */
  public Result run(
      List<String> command, byte[] input, int maxBytes, Duration timeout, AbortSignal abort)
      throws IOException {
    Process process = start(command, maxBytes == 0 ? Redirect.DISCARD : Redirect.PIPE);
    Daemons.start("program input", () -> feed(process, input));
    CompletableFuture<Boolean> inTime =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS);
    inTime.thenRun(() -> stop(process));
    try (AbortSignal.Registration onAbort = abort.onRaise(() -> stop(process))) {
      byte[] output = process.getInputStream().readNBytes(maxBytes + 1);
      if (output.length > maxBytes) {
        throw new TooMuchOutput(command.get(0));
      }
      // onExit needs a thread of the common pool, and a scan may have them all waiting for this.
      int status = process.waitFor();
      if (!inTime.complete(true)) {
        throw new TimedOut(command.get(0));
      }
      return new Result(status, output);
    } catch (InterruptedException e) {
      throw AbortSignal.interrupted();
    } finally {
      inTime.complete(true);
      process.destroy();
      abort.check();
    }
  }

  /** Starts a program for a caller that talks to it, and ends it. */
  public Process start(List<String> command, Redirect output) throws IOException {
    List<String> line = new ArrayList<>(command);
    line.set(
        0,
        find(line.get(0)).orElseThrow(() -> new IOException(command.get(0) + " is not installed")));
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(folder.toFile())
            .redirectOutput(output)
            .redirectError(Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(env);
    builder.environment().put("PATH", searchPath().toString());
    return builder.start();
  }

  /** Ends a program that still runs, with its descendants. It does not block. */
  public static void stop(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> all =
          Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
      all.forEach(ProcessHandle::destroy);
      Daemons.after(GRACE, () -> all.forEach(ProcessHandle::destroyForcibly));
    }
  }

  private SearchPath searchPath() {
    return new SearchPath(env.getOrDefault("PATH", "/usr/bin:/bin"), writable);
  }

  private static void feed(Process process, byte[] input) {
    try (OutputStream pipe = process.getOutputStream()) {
      pipe.write(input);
    } catch (IOException e) {
      // It has ended without reading it all, and its exit status says why.
    }
  }
}
