package dev.midturn.tool.process;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.Arguments;
import dev.midturn.tool.OutputLimit;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a job's output, waits for the job, or stops it. */
public record JobTool(JobTable jobs) implements Tool {
  private static final int DEFAULT_SECONDS = 60;
  private static final int MAX_LINE_CHARS = 300;
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);
  private static final Spec SPEC =
      new Spec(
          "job",
          "Get a job's new output: now (read), once it ends (wait), or as you end it (stop).",
          """
          {"type":"object","required":["id","action"],"properties":{
           "id":{"type":"integer"},
           "action":{"type":"string","enum":["read","wait","stop"]},
           "text":{"type":"string","description":"wait: only until this is printed; read: list all lines with it"},
           "offset":{"type":"integer","description":"read: from this character on"},
           "timeout_seconds":{"type":"integer","description":"wait: 60 by default"}}}
          """,
          Effect.READ);

  enum Verb {
    READ,
    WAIT,
    STOP
  }

  record Args(
      int id,
      Verb action,
      @Nullable String text,
      @Nullable Long offset,
      @SerializedName("timeout_seconds") @Nullable Integer timeoutSeconds) {
    Args {
      ShellTool.checkTimeout(timeoutSeconds);
      if (offset != null && offset < 0) {
        throw new IllegalArgumentException("offset must be 0 or more");
      }
      text = text == null || text.isEmpty() ? null : text;
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Optional<Tool> forReviewer() {
    return Optional.empty();
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    Command job = jobs.get(args.id());
    String name = "job " + args.id() + ": " + JobTable.shown(job);
    CompletableFuture<Void> letGo = new CompletableFuture<>();
    return switch (args.action()) {
      case READ -> action("Read " + name, ToolKind.READ, context -> read(args, job));
      case WAIT ->
          action(
                  "Wait for " + name,
                  ToolKind.EXECUTE,
                  context -> await(args, job, letGo, context::progress, abort))
              .yielding(Yield.TO_ANY_STEER, () -> letGo.complete(null));
      case STOP ->
          action("Stop " + name, ToolKind.EXECUTE, context -> stop(args.id(), job, abort))
              .with(Trait.SIDE_EFFECT);
    };
  }

  private static Action action(String title, ToolKind kind, Work work) {
    return new Action(Preview.titled(title, kind), "using jobs", "", work);
  }

  private Output read(Args args, Command job) {
    String wanted = args.text();
    Long offset = args.offset();
    if (wanted != null) {
      return Output.of(
          job.output().read(text -> linesWith(wanted, text, requireNonNullElse(offset, 0L))));
    }
    return offset == null
        ? report(args.id(), job, "")
        : Output.of(job.output().read(text -> page(text, offset)));
  }

  private Output await(
      Args args,
      Command job,
      CompletableFuture<Void> letGo,
      Consumer<String> progress,
      AbortSignal abort) {
    int seconds = requireNonNullElse(args.timeoutSeconds(), DEFAULT_SECONDS);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    String wanted = args.text();
    long received = 0;
    try (AbortSignal.Registration registration = abort.onRaise(() -> letGo.complete(null))) {
      while (job.isRunning() && !letGo.isDone() && System.nanoTime() - deadline < 0) {
        if (job.output().received() > received) {
          received = job.output().received();
          if (wanted != null
              && job.output()
                  .read(text -> text.slice(text.unreadFrom(), text.length()))
                  .contains(wanted)) {
            break;
          }
          progress.accept(job.output().read(text -> text.excerpt(text.unreadFrom())));
        }
        job.await(letGo, LOOK_INTERVAL);
      }
    }
    abort.check();
    return report(
        args.id(), job, letGo.isDone() ? " The wait ended because the user has written." : "");
  }

  private Output stop(int id, Command job, AbortSignal abort) {
    abort.check();
    job.stop(new Command.Ending("Stopped.", false));
    var unused = abort.await(job.ending());
    return report(id, job, "");
  }

  /** The output that is new, and how the job stands. */
  private Output report(int id, Command job, String ifRunning) {
    // Looked at first, so that an end is never reported without the last output.
    boolean running = job.isRunning();
    String unread = job.output().read(text -> ShellTool.takeUnread(text, id));
    if (running) {
      return Output.of(
          (unread.isEmpty() ? "No new output.\n" : unread)
              + "Job "
              + id
              + " is running."
              + ifRunning);
    }
    jobs.endWasTold(id);
    return new Output(unread + "Job " + id + " has ended. " + job.state(), job.hasFailed(), null);
  }

  private static String page(Scrollback text, long offset) {
    long start = Math.max(offset, text.firstKept());
    long end = Math.min(text.length(), start + OutputLimit.CHARS);
    return dropped(text, offset)
        + text.slice(start, end)
        + (end < text.length()
            ? "\n[" + (text.length() - end) + " characters follow. Go on with offset " + end + ".]"
            : "\n[The output ends at offset " + end + ".]");
  }

  private static String linesWith(String wanted, Scrollback text, long offset) {
    long base = Math.max(offset, text.firstKept());
    String all = text.slice(base, text.length());
    StringBuilder found = new StringBuilder();
    for (int at = all.indexOf(wanted); at >= 0; ) {
      int start = all.lastIndexOf('\n', at) + 1;
      int newline = all.indexOf('\n', at + 1);
      int end = newline < 0 ? all.length() : newline;
      if (found.length() > OutputLimit.CHARS - MAX_LINE_CHARS) {
        found.append("[There are more. Go on with offset " + (base + start) + ".]");
        break;
      }
      found.append(
          "offset "
              + (base + start)
              + ": "
              + Excerpt.abbreviate(all.substring(Math.min(start, end), end), MAX_LINE_CHARS)
              + "\n");
      at = all.indexOf(wanted, end);
    }
    return dropped(text, offset) + (found.isEmpty() ? "No line has that text." : found);
  }

  private static String dropped(Scrollback text, long offset) {
    return offset < text.firstKept()
        ? "[The output before offset " + text.firstKept() + " is no longer kept.]\n"
        : "";
  }
}
