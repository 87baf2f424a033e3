package dev.midturn.cli;

import dev.midturn.config.ConfigException;
import dev.midturn.front.headless.Format;
import dev.midturn.front.headless.HeadlessRun;
import dev.midturn.front.headless.PipedInput;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Typed;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run one turn for a script, in the current folder.",
    exitCodeOnInvalidInput = HeadlessRun.USAGE,
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The job was done",
      "1:An error, an answer that was cut off or refused, or a call that needed approval",
      "2:Interrupted",
      "3:A budget was spent",
      "4:The prompt is too long",
      "5:Usage"
    })
final class RunCommand implements Callable<Integer> {
  /** A signalled run has two seconds to write its result and exit (S8). */
  private static final Duration EXIT_TIMEOUT = Duration.ofMillis(1_700);

  private static final int FILE_TYPE_BITS = 0xF000;
  private static final int CHARACTER_DEVICE = 0x2000;

  @Option(
      names = {"-p", "--prompt"},
      paramLabel = "TEXT",
      required = true,
      description = "What to do.")
  private String prompt = "";

  @Option(
      names = "--output-format",
      paramLabel = "text|json|stream-json",
      description = "The final answer (default), one object, or a record for each event.")
  private String outputFormat = "text";

  @Option(
      names = "--input-format",
      paramLabel = "text|ndjson|none",
      description =
          "What stdin is: text to wait for and add to the prompt, control frames that steer the turn, or nothing to read. By default, piped text is added.")
  private @Nullable String inputFormat;

  @Option(
      names = {"-c", "--continue"},
      description = "Go on with the latest session of this folder.")
  private boolean latest;

  @Option(names = "--session", paramLabel = "ID", description = "Go on with this session.")
  private @Nullable String sessionId;

  /** Known only so that it can be refused in plain words. */
  @Option(
      names = {"--connect", "--token-file", "--ca-cert"},
      hidden = true)
  private List<String> remoteOptions = new ArrayList<>();

  @Mixin private final FolderOptions folders = new FolderOptions();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException {
    Format format =
        switch (outputFormat) {
          case "text" -> Format.TEXT;
          case "json" -> Format.JSON;
          case "stream-json" -> Format.STREAM_JSON;
          default ->
              throw new ConfigException("--output-format must be one of: text, json, stream-json");
        };
    boolean steered = "ndjson".equals(inputFormat);
    if (inputFormat != null && !List.of("text", "ndjson", "none").contains(inputFormat)) {
      throw new ConfigException("--input-format must be one of: text, ndjson, none");
    } else if (steered && format != Format.STREAM_JSON) {
      throw new ConfigException("--input-format ndjson needs --output-format stream-json");
    } else if (!remoteOptions.isEmpty()) {
      throw new ConfigException(
          "A headless run has no --connect. Run it on the server, or use its HTTP API");
    } else if (latest && sessionId != null) {
      throw new ConfigException("Give --continue or --session, not both");
    } else if (prompt.isBlank()) {
      throw new ConfigException("-p needs a prompt that is not empty");
    }
    // Text that is added to a command would be run as part of it.
    Typed meaning = Typed.read(ContentBlock.text(prompt));
    boolean takesText =
        meaning instanceof Typed.Words
            || (meaning instanceof Typed.Slash slash && slash.givesTask());
    if ("text".equals(inputFormat) && !takesText) {
      throw new ConfigException(
          "--input-format text adds to a message for the model, and the prompt is a command");
    } else if ("text".equals(inputFormat) || (inputFormat == null && takesText && isPiped())) {
      return runWithStdin(format);
    }
    return run(prompt, format, steered ? System.in : null, null);
  }

  private int runWithStdin(Format format) throws IOException {
    PipedInput piped = PipedInput.from(System.in);
    if (inputFormat == null) {
      piped.awaitEndOrSilence();
    } else {
      piped.awaitEnd();
    }
    if (!piped.hasEnded()) {
      Stderr.tell(
          "Stdin is open but silent, so the run starts without waiting for its end. --input-format text waits, and none skips stdin.");
    }
    String text;
    try {
      text = piped.take();
    } catch (IOException e) {
      return Stderr.fail(String.valueOf(e.getMessage()), HeadlessRun.TOO_LONG);
    }
    return run(text.isBlank() ? prompt : prompt + "\n\n" + text, format, null, piped);
  }

  /** A terminal and /dev/null are character devices. */
  private static boolean isPiped() {
    try {
      return ((int) Files.getAttribute(Path.of("/dev/stdin"), "unix:mode") & FILE_TYPE_BITS)
          != CHARACTER_DEVICE;
    } catch (IOException closed) {
      return false;
    }
  }

  private int run(
      String text, Format format, @Nullable InputStream control, @Nullable PipedInput piped)
      throws IOException {
    CompletableFuture<Integer> exit = new CompletableFuture<>();
    int exitCode = HeadlessRun.FAILED;
    try (SessionHost host = options.midturn().open()) {
      Session session = open(host);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(session, exit)));
      exitCode =
          new HeadlessRun(session, format, AcpCommand.claimStdout(), Stderr::tell)
              .run(text, control, piped);
    } catch (Refusal refusal) {
      boolean misused =
          refusal.reason() == Refusal.Reason.NO_MODEL
              || refusal.reason() == Refusal.Reason.UNKNOWN_SESSION;
      exitCode =
          Stderr.fail(refusal.getMessage(), misused ? HeadlessRun.USAGE : HeadlessRun.FAILED);
    } finally {
      exit.complete(exitCode);
    }
    return exitCode;
  }

  /** A person's session stays theirs when a script adds to it. */
  private Session open(SessionHost host) throws IOException {
    Workspace here = folders.workspace();
    SessionId id =
        latest ? latestIn(here, host) : sessionId == null ? null : new SessionId(sessionId);
    boolean headless = id == null || host.stored(id).filter(StoredSession::headless).isPresent();
    Session session = id == null ? host.create(here) : host.open(id, here);
    if (headless) {
      host.markHeadless(session);
    }
    return session;
  }

  /** Passes over sessions that were opened and left, which have no title. */
  private static SessionId latestIn(Workspace here, SessionHost host) {
    return host.list(here.root(), null, Integer.MAX_VALUE).stream()
        .filter(session -> session.title() != null)
        .map(StoredSession::id)
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Reason.UNKNOWN_SESSION,
                    "There is no session to continue in this folder"));
  }

  /** After a signal the JVM would exit with 128 and its number, and before the result is out. */
  private static void stop(Session session, CompletableFuture<Integer> exit) {
    if (!exit.isDone()) {
      exit.completeOnTimeout(
          HeadlessRun.INTERRUPTED, EXIT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      session.close();
      Runtime.getRuntime().halt(exit.join());
    }
  }
}
