package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.Arguments;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a shell command in the workspace. It is not sandboxed. */
public record ShellTool(ProcessLauncher launcher) implements Tool {
  private static final int DEFAULT_SECONDS = 300;
  private static final int MAX_SECONDS = 3600;
  private static final int MAX_COMMAND_BYTES = 100_000;
  private static final long MAX_OUTPUT_CHARS = 256L << 20;
  private static final int MAX_TITLE_CHARS = 200;
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(100);

  /** How long to wait for the last output, which a process that left the group can hold open. */
  private static final Duration LAST_OUTPUT = Duration.ofMillis(500);

  /** A full-screen program that has been silent for this long is waiting for keys. */
  private static final Duration FULL_SCREEN_SILENCE = Duration.ofSeconds(2);

  private static final Spec SPEC =
      new Spec(
          SHELL,
          "Run a shell command in the workspace, with no input, terminal or editor. Returns the"
              + " start and end of its output, and its exit status. Background processes end when the command does.",
          """
          {"type":"object","required":["command"],"properties":{
           "command":{"type":"string"},
           "timeout_seconds":{"type":"integer","description":"300 by default, 3600 at most"}}}
          """,
          Effect.EXECUTE);

  record Args(String command, @SerializedName("timeout_seconds") @Nullable Integer timeoutSeconds) {
    Args {
      if (command.isBlank() || command.indexOf('\0') >= 0) {
        throw new IllegalArgumentException("command must not be empty or hold a NUL character");
      }
      if (command.getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
        throw new IllegalArgumentException("command is over 100,000 bytes; put it in a script");
      }
      if (timeoutSeconds != null && (timeoutSeconds < 1 || timeoutSeconds > MAX_SECONDS)) {
        throw new IllegalArgumentException("timeout_seconds must be from 1 to " + MAX_SECONDS);
      }
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    String command = args.command();
    int seconds = requireNonNullElse(args.timeoutSeconds(), DEFAULT_SECONDS);
    String title =
        Excerpt.abbreviate(command.strip(), MAX_TITLE_CHARS).replaceAll("\\s*\\R\\s*", " ⏎ ");
    // What is approved must be seen whole.
    List<ToolCallContent> content =
        title.equals(command.strip())
            ? List.of()
            : List.of(ToolCallContent.text(Markdown.fenced(command)));
    return new Action(
        new Preview(title, ToolKind.EXECUTE, List.of(), content),
        "this exact command",
        command,
        progress -> run(command, seconds, progress, abort));
  }

  private Output run(String command, int seconds, Consumer<String> progress, AbortSignal abort)
      throws ToolException {
    abort.check();
    ProcessGroup group;
    try {
      group = launcher.shell(command);
    } catch (IOException e) {
      throw new ToolException("The command could not be started: " + e.getMessage());
    }
    Process process = group.leader();
    TerminalOutput output = new TerminalOutput();
    Thread reader = output.drain(process.getInputStream());
    try (AbortSignal.Registration registration = abort.onRaise(group::stop)) {
      String stopped = watch(process, output, seconds, progress, abort);
      group.stop();
      abort.check();
      reader.join(LAST_OUTPUT.toMillis());
      String text = output.text();
      String ending = stopped == null ? "Exit status " + process.exitValue() + "." : stopped;
      return new Output(
          (text.isEmpty() || text.endsWith("\n") ? text : text + "\n") + ending,
          stopped != null || process.exitValue() != 0,
          null);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AbortSignal.Aborted();
    } finally {
      group.stop();
    }
  }

  /** Reports progress until the command exits (null) or must be stopped (the reason). */
  private static @Nullable String watch(
      Process process,
      TerminalOutput output,
      int seconds,
      Consumer<String> progress,
      AbortSignal abort)
      throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    long reported = 0;
    long reportedAt = System.nanoTime();
    while (!process.waitFor(PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
      abort.check();
      if (System.nanoTime() - deadline >= 0) {
        return "Timed out after " + seconds + " s and was stopped, with no exit status.";
      }
      long total = output.received();
      if (total > MAX_OUTPUT_CHARS) {
        return "Printed more than 256 MiB and was stopped, with no exit status.";
      }
      if (total > reported) {
        reported = total;
        progress.accept(output.text());
        reportedAt = System.nanoTime();
      } else if (output.isFullScreen()
          && System.nanoTime() - reportedAt > FULL_SCREEN_SILENCE.toNanos()) {
        return "Was stopped, because it waited for keys and there is no terminal.";
      }
    }
    return null;
  }
}
