package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.OutputLimit;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WorkspacePath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a shell command, and waits for it unless it is to be a job.
 *
 * @param readOnly whether its agent may change no file, whatever the user would allow
 */
public record ShellTool(
    ProcessLauncher launcher,
    Confinement sandbox,
    JobTable jobs,
    WorkspaceBoundary boundary,
    boolean readOnly)
    implements Tool {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
  private static final int MAX_SECONDS = 3600;
  private static final int MAX_COMMAND_BYTES = 100_000;
  private static final int MAX_TITLE_CHARS = 200;
  private static final int MAX_REASON_CHARS = 300;
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(100);
  private static final Spec SPEC =
      new Spec(
          SHELL,
          "Run a shell command in the workspace, with no terminal or editor, and no input unless it is a job. Returns the start and end of its output, and its exit status. Processes that it starts are killed when it exits.",
          """
          {"type":"object","required":["command"],"properties":{
           "command":{"type":"string"},
           "timeout_seconds":{"type":"integer","description":"300 by default, 3600 at most"},
           "background":{"type":"boolean","description":"Run it as a job, such as a server, and return its first output. It has no default timeout, and lives across turns until it is stopped or the session closes. Use no &"},
           "outside_sandbox":{"type":"boolean","description":"Asks the user; only if it cannot work in the sandbox"},
           "reason":{"type":"string","description":"With outside_sandbox: why, for the user"}}}
          """,
          Effect.EXECUTE);

  record Args(
      String command,
      @SerializedName("timeout_seconds") @Nullable Integer timeoutSeconds,
      @Nullable Boolean background,
      @SerializedName("outside_sandbox") @Nullable Boolean outsideSandbox,
      @Nullable String reason) {
    Args {
      if (command.isBlank() || command.indexOf('\0') >= 0) {
        throw new IllegalArgumentException("command must not be empty or hold a NUL character");
      }
      if (command.getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
        throw new IllegalArgumentException("command is over 100,000 bytes; put it in a script");
      }
      checkTimeout(timeoutSeconds);
    }

    boolean isJob() {
      return requireNonNullElse(background, false);
    }

    boolean wantsOutside() {
      return requireNonNullElse(outsideSandbox, false);
    }

    @Nullable Duration timeout() {
      return timeoutSeconds != null
          ? Duration.ofSeconds(timeoutSeconds)
          : isJob() ? null : DEFAULT_TIMEOUT;
    }
  }

  static void checkTimeout(@Nullable Integer seconds) {
    if (seconds != null && (seconds < 1 || seconds > MAX_SECONDS)) {
      throw new IllegalArgumentException("timeout_seconds must be from 1 to " + MAX_SECONDS);
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    if (args.isJob()) {
      jobs.requireRoom();
    }
    boolean sandboxActive = sandbox.isActive();
    boolean confined = sandboxActive && !args.wantsOutside();
    if (readOnly && !confined) {
      throw new ToolException("You only read, so you can run a command only in the sandbox.");
    } else if (sandboxActive && !confined && requireNonNullElse(args.reason(), "").isBlank()) {
      throw new ToolException("outside_sandbox needs a reason, which the user is shown.");
    }
    Run run = new Run(args, confined, !readOnly && !sandbox.isReadOnly());
    return (confined
            ? confined(args, run)
            : unconfined(args.command(), preview(args, sandboxActive), run))
        .yielding(
            args.isJob() ? Yield.TO_ANY_STEER : Yield.TO_URGENT_STEER,
            () -> run.letGo.complete(null));
  }

  private static Action confined(Args args, Run run) {
    Action action =
        new Action(preview(args, false), "this exact command", args.command(), run)
            .with(Trait.SANDBOXED);
    return run.writes ? action : action.with(Trait.READ_ONLY);
  }

  /**
   * Under {@code auto} the model changes the workspace unasked. So what "always" allows there must
   * not depend on the workspace's files, or must end when they change.
   */
  private Action unconfined(String command, Preview preview, Work work) {
    OptionalLong changes = sandbox.unaskedChanges();
    Optional<CommandPrefix> prefix =
        CommandPrefix.of(command, this::isHarmlessPath)
            // A prefix that was allowed for other work must not change files while planning.
            .filter(it -> !sandbox.isReadOnly())
            .filter(it -> changes.isEmpty() || !it.runsWorkspaceCode())
            // Outside a repository, git diff compares whole folders, secrets and all.
            .filter(
                it ->
                    !it.text().equals("git diff") || GitRepository.around(boundary.root()) != null);
    if (prefix.isPresent()) {
      String start = prefix.get().text();
      return new Action(preview, "“" + start + " …” in this workspace", start, work)
          .with(Trait.REMEMBERED);
    }
    return changes.isEmpty()
        ? new Action(preview, "this exact command", command, work)
        : new Action(
            preview,
            "this exact command, until the agent changes files",
            command + "\n" + changes.getAsLong(),
            work);
  }

  private boolean isHarmlessPath(String word) {
    try {
      WorkspacePath path = boundary.locate(word);
      return path.zone() == WorkspacePath.Zone.WORKSPACE && !boundary.secrets().includes(path);
    } catch (ToolException e) {
      return false;
    }
  }

  private static Preview preview(Args args, boolean leavesSandbox) {
    String command = args.command().strip();
    String line = Excerpt.abbreviate(command, MAX_TITLE_CHARS).replaceAll("\\s*\\R\\s*", " ⏎ ");
    // What is approved must be seen whole.
    List<ToolCallContent> content = new ArrayList<>();
    if (!line.equals(command)) {
      content.add(ToolCallContent.text(Markdown.fenced(args.command())));
    }
    String reason = args.reason();
    if (leavesSandbox && reason != null) {
      content.add(
          ToolCallContent.text(
              Markdown.fenced("Reason: " + Excerpt.abbreviate(reason.strip(), MAX_REASON_CHARS))));
    }
    String title =
        (leavesSandbox ? "Outside the sandbox: " : "")
            + line
            + (args.isJob() ? " (in the background)" : "");
    return new Preview(title, ToolKind.EXECUTE, List.of(), List.copyOf(content));
  }

  /** One call. A confined command is planned in the set-up, so that a steer can still hold it. */
  private final class Run implements Work {
    private final Args args;
    private final boolean confined;
    private final boolean writes;
    private final CompletableFuture<Void> letGo = new CompletableFuture<>();
    private Confinement.@Nullable Planned planned;

    Run(Args args, boolean confined, boolean writes) {
      this.args = args;
      this.confined = confined;
      this.writes = writes;
    }

    @Override
    public void setUp(Context context) {
      try {
        planned = plan(context);
      } catch (IOException e) {
        planned =
            () -> {
              throw e;
            };
      }
    }

    @Override
    public Output run(Context context) throws ToolException {
      try {
        Confinement.Planned ready = planned == null ? plan(context) : planned;
        context.abort().check();
        Confinement.Started started = ready.start();
        Command command =
            Command.watch(args.command(), started.group(), args.timeout(), started.supervisor());
        return await(command, args, letGo, context::progress, context.abort());
      } catch (IOException e) {
        throw new ToolException("The command could not be started: " + e.getMessage());
      }
    }

    private Confinement.Planned plan(Context context) throws IOException {
      String line = args.command();
      return confined
          ? sandbox.plan(
              new Confinement.Request(line, args.isJob(), writes, context.uncovered()),
              context.abort())
          : () ->
              new Confinement.Started(
                  launcher.shell(line, args.isJob()), Confinement.Supervisor.NONE);
    }
  }

  private Output await(
      Command command,
      Args args,
      CompletableFuture<Void> letGo,
      Consumer<String> progress,
      AbortSignal abort) {
    if (args.isJob()) {
      int id = jobs.adopt(command);
      try (AbortSignal.Registration registration = abort.onRaise(() -> letGo.complete(null))) {
        command.awaitAnswer(0, letGo);
      }
      Output report =
          JobTool.report(
                  jobs,
                  id,
                  command,
                  "Started as job "
                      + id
                      + ", which is still running. You will be told when it ends.")
              .shownAs(command.forUser());
      return jobs.isAwaited(id)
          ? report.continuedBy(jobs.continuation(id, command, false))
          : report;
    }
    follow(command, letGo, progress, abort);
    if (command.isRunning()) {
      int id = jobs.adopt(command);
      return Output.of(
              command.output().read(text -> takeUnread(text, id))
                  + "The user has written, so this goes on in the background as job "
                  + id
                  + ". You will be told when it ends.")
          .shownAs(command.forUser())
          .continuedBy(jobs.continuation(id, command, true));
    }
    int id = command.output().read(Scrollback::length) > OutputLimit.CHARS ? jobs.keep(command) : 0;
    return new Output(
            command.output().read(text -> takeUnread(text, id)) + command.state(),
            command.hasFailed(),
            null)
        .shownAs(command.forUser());
  }

  /** Reports progress until the command has ended or is let go. On any failure it is stopped. */
  private static void follow(
      Command command,
      CompletableFuture<Void> letGo,
      Consumer<String> progress,
      AbortSignal abort) {
    Runnable cancel =
        () -> {
          command.stop(Command.Ending.stop("Cancelled."));
          letGo.complete(null);
        };
    try (AbortSignal.Registration registration = abort.onRaise(cancel)) {
      long reported = 0;
      command.await(letGo, PROGRESS_INTERVAL);
      while (command.isRunning() && !letGo.isDone()) {
        if (command.output().received() > reported) {
          reported = command.output().received();
          progress.accept(command.output().text());
        }
        command.await(letGo, PROGRESS_INTERVAL);
      }
      abort.check();
    } catch (RuntimeException e) {
      cancel.run();
      throw e;
    }
  }

  /** The new output of job {@code id} as whole lines, and how to read any that was left out. */
  static String takeUnread(Scrollback text, int id) {
    long from = text.unreadFrom();
    String unread = text.takeUnread();
    return unread
        + (unread.isEmpty() || unread.endsWith("\n") ? "" : "\n")
        + (text.length() - from > OutputLimit.CHARS
            ? "[To read what was left out, use job with id %s and offset %s, or with a text to find.]\n"
                .formatted(id, from + Scrollback.HEAD_CHARS)
            : "");
  }
}
