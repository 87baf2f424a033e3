package dev.midturn.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the client together on the user's terminal and runs it against one agent. */
public final class TerminalClient {
  /** What Esc does with queued input. */
  public enum Escape {
    /** Goes on with it at once (S3). */
    SEND,
    /** Returns it to the editor. */
    RESTORE
  }

  /** {@code place} is what the heading says of where the agent works. */
  public record Options(
      Path folder, String place, Opening opening, Escape escape, String version) {}

  /** A terminal that has stopped reading must not keep a signal from ending the program. */
  private static final Duration SIGNAL_PATIENCE = Duration.ofSeconds(2);

  private final Tty tty;
  private final Options options;
  private final Loop loop = new Loop();
  private final Draft draft = new Draft();
  private final Status status = new Status();
  private final Screen screen;
  private final Transcript transcript;
  private final Dialog dialog;
  private final AgentClient client;
  private final Progress progress;
  private final Controls controls;
  private final Panel panel;
  private @Nullable String failure;

  private TerminalClient(Tty tty, InputStream fromAgent, OutputStream toAgent, Options options) {
    this.tty = tty;
    this.options = options;
    this.screen = new Screen(tty, System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
    this.transcript = new Transcript(screen::width);
    this.dialog = new Dialog(transcript, draft);
    this.client =
        AgentClient.connect(
            fromAgent, toAgent, new Inbound(loop, this::update, this::queueUpdate, dialog::ask));
    this.progress = new Progress(client, loop, transcript::endTurn);
    Conversation conversation = new Conversation(client, loop, progress, transcript, draft, dialog);
    this.controls =
        new Controls(
            conversation,
            progress,
            draft,
            dialog,
            status,
            transcript,
            options.escape(),
            new Program());
    this.panel = new Panel(transcript, conversation, progress, dialog, status, draft, controls);
  }

  /**
   * Runs until the user quits, ends the agent's input, and returns the exit code. However it ends,
   * the terminal is as it was found.
   *
   * @throws IOException if there is no terminal, the session cannot be opened or the agent has gone
   */
  public static int run(InputStream fromAgent, OutputStream toAgent, Options options)
      throws IOException, InterruptedException {
    try (Tty tty = Tty.open()) {
      return new TerminalClient(tty, fromAgent, toAgent, options).run();
    }
  }

  private int run() throws IOException, InterruptedException {
    try (client) {
      tty.listen(
          key -> loop.execute(() -> controls.press(key)),
          () -> loop.execute(() -> {}),
          this::signalled);
      client.ended().thenRunAsync(() -> fail("The connection to the agent has ended"), loop);
      transcript.add(
          Rows.wrap(
              Rows.join(
                  Style.STRONG.of("midturn "),
                  Style.FAINT.of(options.version() + " · " + options.place())),
              screen.width()));
      CompletableFuture.supplyAsync(this::open, work -> Daemons.start("opening", work))
          .whenCompleteAsync(this::opened, loop);
      int exitCode = loop.run(this::draw, () -> progress.isRunning() || dialog.isOpen());
      sayGoodbye();
      if (failure != null) {
        throw new IOException(failure);
      }
      return exitCode;
    }
  }

  private Sessions.Created open() {
    client
        .initialize(
            ClientCapabilities.QUEUE_UPDATES,
            new Initialize.Implementation("midturn-terminal", options.version()))
        .join();
    return options.opening().open(client.agent(), options.folder().toString());
  }

  private void opened(Sessions.Created session, @Nullable Throwable thrown) {
    if (thrown == null) {
      status.configure(requireNonNullElse(session.configOptions(), List.of()));
      progress.opened(session.sessionId());
    } else if (thrown.getCause() instanceof RpcException error
        && error.code() == RpcException.AUTH_REQUIRED) {
      fail(
          error.getMessage().replaceFirst("^Authentication required\\. ", "")
              + "\nTo try it with no set-up: midturn --model demo");
    } else {
      fail(Conversation.describe(requireNonNullElse(thrown.getCause(), thrown)));
    }
  }

  private void update(SessionUpdate update) {
    transcript.show(update);
    status.take(update);
    if (update instanceof SessionUpdate.UserChunk echo) {
      progress.refreshQueue();
      if (!progress.isOpen() && echo.content() instanceof ContentBlock.Text earlier) {
        draft.remember(earlier.text());
      }
    }
  }

  private void queueUpdate(MidturnInput.QueueUpdate update) {
    progress.queueChanged(update);
  }

  private void draw() {
    screen.measure();
    controls.catchUp();
    dialog.advance(screen.width());
    Screen.Frame frame = panel.frame(screen.width(), screen.height());
    screen.draw(transcript.takeSettled(), frame);
  }

  /** Leaves the transcript on the screen, with whatever would otherwise vanish with the panel. */
  private void sayGoodbye() {
    transcript.endTurn();
    if (!draft.text().isBlank()) {
      transcript.add(
          Stream.concat(
                  Stream.of(Style.FAINT.of("Not sent:")), draft.text().lines().map(Style.PLAIN::of))
              .toList());
    }
    if (progress.isOpen() && transcript.hasMessages()) {
      int queued = progress.queue().size();
      transcript.add(
          List.of(
              Style.FAINT.of(
                  (queued == 0 ? "" : Rows.count(queued, "input") + " still queued. ")
                      + "Reopen it with --session "
                      + progress.session())));
    }
    screen.measure();
    screen.draw(transcript.takeSettled(), Screen.Frame.NONE);
  }

  private void signalled(int exitCode) {
    loop.quit(exitCode);
    CompletableFuture.delayedExecutor(SIGNAL_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .execute(() -> System.exit(exitCode));
  }

  private void fail(String message) {
    failure = message;
    loop.quit(1);
  }

  private final class Program implements Controls.Program {
    @Override
    public void quit() {
      loop.quit(0);
    }

    @Override
    public void suspend() {
      screen.draw(transcript.takeSettled(), Screen.Frame.NONE);
      try {
        tty.suspend();
      } catch (IOException e) {
        transcript.notice(Style.BAD, "Cannot suspend: " + e.getMessage());
      }
    }

    @Override
    public void clearScreen() {
      screen.clear();
    }
  }
}
