package dev.midturn.tool.process;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Jobs;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A command that has been started, with its output. A thread of its own enforces its limits. */
final class Command {
  /** How much of the end of the output is kept for the job tool to read. */
  private static final int KEPT_CHARS = 2_000_000;

  private static final long MAX_OUTPUT_CHARS = 256L << 20;
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  /** How long to wait for the last output, which a process that left the group can hold open. */
  private static final Duration LAST_OUTPUT = Duration.ofMillis(500);

  /** A full-screen program that has been silent for this long is waiting for keys. */
  private static final Duration FULL_SCREEN_SILENCE = Duration.ofSeconds(2);

  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);
  private static final Duration ANSWER_PAUSE = Duration.ofMillis(400);

  /** How a command ended, as a sentence, and the sandbox's {@code advice} to the model. */
  record Ending(String text, Jobs.Result result, String advice) {
    static Ending failure(String text) {
      return new Ending(text, Jobs.Result.FAILED, "");
    }

    static Ending stop(String text) {
      return new Ending(text, Jobs.Result.STOPPED, "");
    }

    static Ending exit(int status) {
      return new Ending(
          "Exit status " + status + ".",
          status == 0 ? Jobs.Result.SUCCEEDED : Jobs.Result.FAILED,
          "");
    }

    boolean failed() {
      return result == Jobs.Result.FAILED;
    }
  }

  private final String line;
  private final ProcessGroup group;
  private final @Nullable Duration timeout;
  private final Confinement.Supervisor supervisor;
  private final long started = System.nanoTime();
  private final TerminalOutput output = new TerminalOutput(KEPT_CHARS);
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final AtomicReference<@Nullable Ending> stopped = new AtomicReference<>();

  /** Output from here on was given only as the answer to a start or to input, or not at all. */
  private volatile long answerStart;

  private Command(
      String line,
      ProcessGroup group,
      @Nullable Duration timeout,
      Confinement.Supervisor supervisor) {
    this.line = line;
    this.group = group;
    this.timeout = timeout;
    this.supervisor = supervisor;
  }

  static Command watch(
      String line,
      ProcessGroup group,
      @Nullable Duration timeout,
      Confinement.Supervisor supervisor) {
    Command command = new Command(line, group, timeout, supervisor);
    Daemons.start("command", command::follow);
    return command;
  }

  String line() {
    return line;
  }

  /**
   * Whether {@code wanted} is in the new output, or in the latest answer. A model often starts a
   * job and waits for its "ready" in one response, before it has seen that answer.
   */
  boolean hasPrinted(String wanted) {
    return output
        .read(
            text ->
                text.slice(
                    Math.max(text.firstKept(), Math.min(answerStart, text.unreadFrom())),
                    text.length()))
        .contains(wanted);
  }

  /** From now on, {@link #hasPrinted} leaves out all that has been read so far. */
  void forgetAnswer() {
    answerStart = output.read(Scrollback::unreadFrom);
  }

  @Nullable InputPipe input() {
    return group.input();
  }

  /** Only a sandbox gives a command a supervisor. */
  boolean isConfined() {
    return !supervisor.equals(Confinement.Supervisor.NONE);
  }

  TerminalOutput output() {
    return output;
  }

  /** Completes once all of the output is in. */
  CompletableFuture<Ending> ending() {
    return ending;
  }

  boolean isRunning() {
    return !ending.isDone();
  }

  boolean hasFailed() {
    return !isRunning() && ending.join().failed();
  }

  /** A sentence on how it ended, or on how long it has been running. */
  String state() {
    return isRunning()
        ? "Running for " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started) + " s."
        : ending.join().text() + ending.join().advice();
  }

  /** Its output and how it stands, as a person is shown them. */
  String forUser() {
    String state = isRunning() ? "" : ending.join().text();
    String printed = output.text();
    return printed + (printed.isEmpty() || printed.endsWith("\n") ? "" : "\n") + state;
  }

  /** Ends it with all that it started. It does not block. */
  void stop(Ending why) {
    if (group.leader().isAlive()) {
      stopped.compareAndSet(null, why);
    }
    group.stop();
  }

  /** Waits until it ends or {@code other} completes, at most for {@code limit}. */
  void await(CompletableFuture<?> other, Duration limit) {
    try {
      CompletableFuture.anyOf(ending, other).get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      // The caller checks whether the command is still running.
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw AbortSignal.interrupted();
    }
  }

  /**
   * Gives a job a moment to answer its start or its input: until it has printed more than {@code
   * printed} characters and then paused.
   */
  void awaitAnswer(long printed, CompletableFuture<?> other) {
    long start = System.nanoTime();
    long lastOutput = start + ANSWER_LIMIT.toNanos();
    long seen = printed;
    while (isRunning()
        && !other.isDone()
        && System.nanoTime() - start < ANSWER_LIMIT.toNanos()
        && System.nanoTime() - lastOutput < ANSWER_PAUSE.toNanos()) {
      await(other, CHECK_INTERVAL);
      if (output.received() > seen) {
        seen = output.received();
        lastOutput = System.nanoTime();
      }
    }
  }

  private void follow() {
    Process process = group.leader();
    Thread reader = output.drain(process.getInputStream());
    try {
      enforceLimits(process);
      group.stop();
      reader.join(LAST_OUTPUT.toMillis());
      Ending why = stopped.get();
      if (why == null) {
        why = Ending.exit(process.exitValue());
      }
      ending.complete(
          new Ending(why.text(), why.result(), supervisor.conclude(why.failed(), output.text())));
    } catch (InterruptedException | RuntimeException e) {
      group.stop();
      ending.complete(Ending.failure("Was stopped: " + e));
    }
  }

  /** Returns when the command has exited or is to be stopped. */
  private void enforceLimits(Process process) throws InterruptedException {
    long received = 0;
    long silentSince = started;
    while (!process.waitFor(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
        && stopped.get() == null) {
      supervisor.poll(output::text);
      long now = System.nanoTime();
      if (output.received() > received) {
        received = output.received();
        silentSince = now;
      }
      if (timeout != null && now - started >= timeout.toNanos()) {
        fail("Timed out after " + timeout.toSeconds() + " s and was stopped, with no exit status.");
      } else if (received > MAX_OUTPUT_CHARS) {
        fail("Printed more than 256 MiB and was stopped, with no exit status.");
      } else if (output.isFullScreen() && now - silentSince > FULL_SCREEN_SILENCE.toNanos()) {
        fail("Was stopped, because it waited for keys and there is no terminal.");
      }
    }
  }

  private void fail(String why) {
    stop(Ending.failure(why));
  }
}
