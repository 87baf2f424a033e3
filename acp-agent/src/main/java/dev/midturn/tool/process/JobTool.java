package dev.midturn.tool.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.OutputLimit;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists the jobs, or reads one's output, waits for it, sends it input or stops it. */
public record JobTool(JobTable jobs) implements Tool {
  static final String WAIT_CUT_SHORT = " The wait ended because the user has written.";

  private static final int DEFAULT_SECONDS = 60;
  private static final int MAX_LINE_CHARS = 300;
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);
  private static final Spec SPEC =
      new Spec(
          "job",
          "Use the jobs that run_command and start_agent started. list names them. The other actions return a job's new output: now (read), once it ends (wait), after writing to its stdin (send), or as you end it (stop).",
          """
          {"type":"object","required":["action"],"properties":{
           "action":{"type":"string","enum":["list","read","wait","send","stop"]},
           "id":{"type":"integer","description":"For all but list"},
           "text":{"type":"string","description":"read: find the lines with this; wait: only until this is printed; send: a line of input or a message, or leave out to close stdin"},
           "offset":{"type":"integer","description":"read: from this character on"},
           "timeout_seconds":{"type":"integer","description":"wait: 60 by default"}}}
          """,
          Effect.READ);

  enum Verb {
    LIST,
    READ,
    WAIT,
    SEND,
    STOP
  }

  record Args(
      @Nullable Integer id,
      Verb action,
      @Nullable String text,
      @Nullable Long offset,
      @SerializedName("timeout_seconds") @Nullable Integer timeoutSeconds) {
    Args {
      ShellTool.checkTimeout(timeoutSeconds);
      if (offset != null && offset < 0) {
        throw new IllegalArgumentException("offset must be 0 or more");
      }
      if (id == null && action != Verb.LIST) {
        throw new IllegalArgumentException("id is missing");
      }
      text = "".equals(text) && action != Verb.SEND ? null : text;
    }

    int job() {
      return requireNonNull(id);
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    if (args.action() == Verb.LIST) {
      return listing();
    }
    Optional<ChildAgent> agent = jobs.agent(args.job());
    if (agent.isPresent()) {
      return new AgentJob(args.job(), agent.get()).prepare(args);
    }
    Command job = jobs.get(args.job());
    String name = "job " + args.job() + ": " + JobTable.shown(job);
    CompletableFuture<Void> letGo = new CompletableFuture<>();
    return switch (args.action()) {
      case LIST -> listing();
      case SEND -> sending(args, job, name, letGo);
      case READ -> action("Read " + name, ToolKind.READ, context -> read(args, job));
      case WAIT ->
          action(
                  "Wait for " + name,
                  ToolKind.EXECUTE,
                  context -> await(args, job, letGo, context::progress, abort))
              .yielding(Yield.TO_ANY_STEER, () -> letGo.complete(null));
      case STOP ->
          action("Stop " + name, ToolKind.EXECUTE, context -> stop(args.job(), job, abort))
              .with(Trait.SIDE_EFFECT);
    };
  }

  static Action action(String title, ToolKind kind, Work work) {
    return new Action(Preview.titled(title, kind), "using jobs", "", work);
  }

  private Action listing() {
    return action(
        "List the jobs",
        ToolKind.READ,
        context -> {
          String list =
              jobs.all().stream()
                  .map(
                      job ->
                          "Job %s (%s): %s"
                              .formatted(
                                  job.id(),
                                  Excerpt.firstLine(job.command(), MAX_LINE_CHARS),
                                  job.state()))
                  .collect(joining("\n"));
          return Output.of(list.isEmpty() ? "There are no jobs." : list);
        });
  }

  /** Input to a shell or an interpreter is a command, so it is approved like one. */
  private Action sending(Args args, Command job, String name, CompletableFuture<Void> letGo)
      throws ToolException {
    InputPipe input = job.input();
    if (!job.isRunning() || input == null) {
      throw new ToolException(
          "Job %s takes no input, because it %s."
              .formatted(
                  args.job(), job.isRunning() ? "was not started with background" : "has ended"));
    }
    String text = args.text();
    Preview preview =
        text == null
            ? Preview.titled("Close the input of " + name, ToolKind.EXECUTE)
            : Preview.titled("Send input to " + name, ToolKind.EXECUTE).quoting(text);
    Work work =
        context -> {
          context.abort().check();
          job.forgetAnswer();
          long printed = job.output().received();
          if (text == null) {
            input.end();
          } else {
            input.send(text.endsWith("\n") ? text : text + "\n");
          }
          try (AbortSignal.Registration registration =
              context.abort().onRaise(() -> letGo.complete(null))) {
            job.awaitAnswer(printed, letGo);
          }
          return report(jobs, args.job(), job, "Job " + args.job() + " is running.");
        };
    Action action =
        new Action(preview, "any input to job " + args.job(), "send " + args.job(), work)
            .with(Trait.EXECUTES)
            .yielding(Yield.TO_ANY_STEER, () -> letGo.complete(null));
    return job.isConfined() ? action.with(Trait.SANDBOXED) : action;
  }

  private Output read(Args args, Command job) {
    String wanted = args.text();
    Long offset = args.offset();
    if (wanted != null) {
      return Output.of(
          job.output().read(text -> linesWith(wanted, text, requireNonNullElse(offset, 0L))));
    }
    return offset == null
        ? report(args.job(), job, "")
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
          if (wanted != null && job.hasPrinted(wanted)) {
            break;
          }
          progress.accept(job.output().read(text -> text.excerpt(text.unreadFrom())));
        }
        job.await(letGo, LOOK_INTERVAL);
      }
    }
    abort.check();
    return report(args.job(), job, letGo.isDone() ? WAIT_CUT_SHORT : "");
  }

  private Output stop(int id, Command job, AbortSignal abort) {
    abort.check();
    job.stop(Command.Ending.stop("Stopped."));
    var unused = abort.await(job.ending());
    return report(id, job, "");
  }

  private Output report(int id, Command job, String remark) {
    Output report = report(jobs, id, job, "Job " + id + " is running." + remark);
    job.forgetAnswer();
    return report;
  }

  /** The output that is new, and then how the job ended, or else {@code ifRunning}. */
  static Output report(JobTable jobs, int id, Command job, String ifRunning) {
    // The state is read first, so that an end is never reported without the last output.
    boolean running = job.isRunning();
    String unread = job.output().read(text -> ShellTool.takeUnread(text, id));
    if (running) {
      return Output.of((unread.isEmpty() ? "No new output.\n" : unread) + ifRunning);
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
