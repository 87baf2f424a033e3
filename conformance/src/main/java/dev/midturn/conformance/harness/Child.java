package dev.midturn.conformance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Wait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/** A process that a scenario started, with everything it has written. */
public final class Child implements AutoCloseable {
  /** A line of output and when it was read, by {@link System#nanoTime}. */
  public record Line(String text, long nanos) {}

  private final List<String> command;
  private final long startedNanos = System.nanoTime();
  private final Process process;
  private final Log<Line> out = new Log<>();
  private final Log<Line> err = new Log<>();
  private final CompletableFuture<Void> outputEnd;
  private final CompletableFuture<Void> errorEnd;

  private Child(List<String> command, Supplier<Process> start) {
    this.command = List.copyOf(command);
    process = start.get();
    outputEnd = Wait.inBackground("child-output", () -> pump(process.getInputStream(), out));
    errorEnd = Wait.inBackground("child-errors", () -> pump(process.getErrorStream(), err));
  }

  public static Child start(ProcessBuilder builder) {
    return new Child(builder.command(), () -> Uncheck.get(builder::start));
  }

  /**
   * Something in this JVM that acts as a process. It has no {@link #handle}, so it cannot be
   * signalled.
   */
  public static Child standIn(String name, Process process) {
    return new Child(List.of(name), () -> process);
  }

  public List<String> command() {
    return command;
  }

  public long startedNanos() {
    return startedNanos;
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public Log<Line> out() {
    return out;
  }

  /** Standard output so far. */
  public String output() {
    return text(out);
  }

  /** Standard error so far. */
  public String errors() {
    return text(err);
  }

  /** Writes to standard input. If the process has gone, the wait for its answer will say so. */
  public void write(byte[] bytes) {
    OutputStream input = process.getOutputStream();
    try {
      input.write(bytes);
      input.flush();
    } catch (IOException e) {
      err.add(
          new Line("(writing to the process failed: " + e.getMessage() + ")", System.nanoTime()));
    }
  }

  public void writeLine(String line) {
    write((line + "\n").getBytes(UTF_8));
  }

  public void closeInput() {
    Uncheck.run(process.getOutputStream()::close);
  }

  /** Sends SIGTERM. Unlike {@link Process#destroy}, this leaves standard input open. */
  public void terminate() {
    handle().destroy();
  }

  /** Sends SIGKILL to this process alone, as an editor does, and waits for it to go. */
  public void kill() {
    handle().destroyForcibly();
    awaitExit();
  }

  /** Waits for the process to exit and gives its status. */
  @CanIgnoreReturnValue
  public int awaitExit() {
    return Wait.of(command + " to exit", process.onExit()).exitValue();
  }

  /** As {@link #awaitExit}, and waits until all output has been read. */
  @CanIgnoreReturnValue
  public int awaitEnd() {
    Wait.of("the end of the output of " + command, CompletableFuture.allOf(outputEnd, errorEnd));
    return awaitExit();
  }

  CompletableFuture<Void> outputEnd() {
    return outputEnd;
  }

  /** Kills the process and its descendants. */
  @Override
  public void close() {
    if (!process.supportsNormalTermination()) {
      process.destroy();
      awaitExit();
      return;
    }
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    handle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }

  private static String text(Log<Line> lines) {
    return lines.all().stream().map(line -> line.text() + "\n").collect(joining());
  }

  private static void pump(InputStream stream, Log<Line> lines) {
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        lines.add(new Line(line, System.nanoTime()));
      }
      lines.end("the process closed its output");
    } catch (IOException e) {
      lines.end("reading the process failed: " + e.getMessage());
    }
  }
}
