package dev.midturn.front.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.terminal.agent.AgentListener;
import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.ChildAgents;
import dev.midturn.front.terminal.agent.InputSender;
import dev.midturn.front.terminal.agent.PermissionPrompt;
import dev.midturn.front.terminal.agent.QueueActions;
import dev.midturn.front.terminal.agent.QueuedDraft;
import dev.midturn.front.terminal.agent.SessionChoice;
import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.SessionSwitcher;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.command.CommandCatalog;
import dev.midturn.front.terminal.command.DiffCommand;
import dev.midturn.front.terminal.command.HelpCommand;
import dev.midturn.front.terminal.command.LocalCommand;
import dev.midturn.front.terminal.command.OptionCommands;
import dev.midturn.front.terminal.command.SessionCommands;
import dev.midturn.front.terminal.command.TranscriptCommands;
import dev.midturn.front.terminal.command.UndoCommands;
import dev.midturn.front.terminal.editor.Clipboard;
import dev.midturn.front.terminal.editor.CompletionMenu;
import dev.midturn.front.terminal.editor.FileCompleter;
import dev.midturn.front.terminal.editor.FileMentions;
import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.editor.InputHistory;
import dev.midturn.front.terminal.editor.LocalFiles;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.screen.Tty;
import dev.midturn.front.terminal.screen.UiLoop;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Puts the client together on the user's terminal and runs it against one agent. */
public final class TerminalClient {
  /**
   * How to run it.
   *
   * @param server the address of a remote agent; null for one on this machine
   * @param command the command line that reaches the same agent, to which a session can be added
   * @param historyFolder where typed input is kept, in files whose names start with a session's id
   * @param firstPrompt is sent once the session is open, unless it is empty
   */
  public record Options(
      LocalFiles files,
      List<Path> additionalFolders,
      @Nullable String server,
      String command,
      Path historyFolder,
      SessionChoice session,
      String firstPrompt,
      Escape escape,
      MidturnInput.Timing steerTiming,
      String version) {
    SessionChoice.Place place() {
      return new SessionChoice.Place(
          files.folder().toString(), additionalFolders.stream().map(Path::toString).toList());
    }

    boolean isRemote() {
      return server != null;
    }
  }

  /** A terminal that has stopped reading must not keep a signal from ending the program. */
  private static final Duration SIGNAL_TIMEOUT = Duration.ofSeconds(2);

  private final Options options;
  private final UiLoop loop = new UiLoop();
  private final InputHistory history;
  private final Clipboard clipboard;
  private final AgentClient client;
  private final TerminalState state;
  private final SessionSwitcher sessions;
  private final TerminalWindow window;
  private boolean savesHistory;
  private @Nullable String failure;

  private TerminalClient(
      InputStream fromAgent, OutputStream toAgent, IOSupplier<Tty> terminal, Options options)
      throws IOException {
    this.options = options;
    this.history = new InputHistory(options.historyFolder());
    this.clipboard =
        new Clipboard(
            System.getenv(),
            Stream.concat(Stream.of(options.files().folder()), options.additionalFolders().stream())
                .toList());
    // Remote input is not saved, because deleting the session on the server could not delete it
    // here.
    this.savesHistory = !options.isRemote();
    var editor = new InputEditor(history);
    var transcript = new TranscriptView(this::width);
    var permission = new PermissionPrompt(transcript, editor);
    this.client =
        AgentClient.connect(
            fromAgent,
            toAgent,
            new AgentListener(loop, this::update, this::queueUpdate, this::ownerGone, this::ask));
    var turn = new TurnTracker(client, loop, transcript::endTurn);
    var facts = new SessionFacts();
    var answers = new AwaitedAnswers(loop, transcript);
    var commands = new CommandCatalog(facts);
    var mentions = new FileMentions(options.files(), options.isRemote());
    var fileNames =
        new FileCompleter(options.files(), loop, options.isRemote() ? "on this machine" : "");
    var completions = new CompletionMenu(editor, List.of(commands, fileNames));
    var changes = new QueueActions(client, answers, turn, transcript);
    var queuedDraft = new QueuedDraft(changes, editor);
    this.state =
        new TerminalState(
            transcript,
            turn,
            facts,
            new ChildAgents(this::width),
            answers,
            permission,
            new OverlaySlot(),
            editor,
            queuedDraft,
            completions,
            mentions);
    this.sessions = new SessionSwitcher(client, loop, options.place(), turn, facts, transcript);
    var sender =
        new InputSender(
            client, loop, answers, turn, transcript, editor, permission, options.steerTiming());
    var router =
        new DraftRouter(
            editor,
            commands,
            mentions,
            sessions,
            sender,
            changes,
            queuedDraft,
            this::saveInHistory);
    var keys = new KeyDispatcher(state, sender, router, options.escape(), () -> loop.quit(0));
    var queuePicker = new QueuePicker(state, changes);
    var agentPicker = new AgentPicker(client, state, options.steerTiming());
    var hints = new HintLine(state, sender, changes, keys, options.escape());
    // The agent opens the session while JLine loads. What it answers waits for the loop.
    editor.replace(options.firstPrompt());
    sessions
        .start(options.session(), options.version())
        .thenRunAsync(() -> sendFirstPrompt(router), loop)
        .exceptionallyAsync(this::failedToStart, loop);
    this.window =
        new TerminalWindow(
            terminal.get(),
            loop,
            state,
            keys,
            new Panel(
                state,
                sender,
                hints,
                queuePicker,
                agentPicker,
                options.isRemote() ? () -> "" : new PlaceLabel(options.files())),
            options.files().folder().toFile().getName());
    commands.add(agentPicker.command());
    addCommands(commands, queuePicker);
    bindShortcuts(keys, queuePicker);
  }

  /**
   * Runs until the user quits, ends the agent's input, and returns the exit code. However it ends,
   * the terminal is as it was found.
   *
   * @throws IOException if there is no terminal, the session cannot be opened or the agent has gone
   */
  public static int run(
      InputStream fromAgent, OutputStream toAgent, IOSupplier<Tty> terminal, Options options)
      throws IOException, InterruptedException {
    try (toAgent) {
      return new TerminalClient(fromAgent, toAgent, terminal, options).run();
    }
  }

  /** If the user has typed meanwhile, it stays a draft. */
  private void sendFirstPrompt(DraftRouter router) {
    if (!options.firstPrompt().isBlank() && state.editor().text().equals(options.firstPrompt())) {
      router.send(false);
    }
  }

  private int width() {
    return window.width();
  }

  private void addCommands(CommandCatalog catalog, QueuePicker queuePicker) {
    TranscriptView transcript = state.transcript();
    new OptionCommands(
            client, state.answers(), state.turn(), state.facts(), state.overlays(), transcript)
        .commands()
        .forEach(catalog::add);
    new SessionCommands(
            sessions,
            loop,
            state.answers(),
            state.turn(),
            state.overlays(),
            transcript,
            Clock.systemUTC())
        .commands()
        .forEach(catalog::add);
    catalog.add(
        new DiffCommand(
                client,
                options.files(),
                options.isRemote(),
                state.answers(),
                state.turn(),
                state.overlays(),
                transcript)
            .command());
    new UndoCommands(
            client,
            state.answers(),
            state.turn(),
            state.facts(),
            state.overlays(),
            state.editor(),
            transcript)
        .commands()
        .forEach(catalog::add);
    new TranscriptCommands(
            client,
            state.answers(),
            state.turn(),
            transcript,
            options.files(),
            clipboard,
            window::copyToClipboard)
        .commands()
        .forEach(catalog::add);
    catalog.add(queuePicker.command());
    catalog.add(new HelpCommand(catalog, transcript, this::width).command());
    catalog.add(new LocalCommand("exit", null, "Leave; the session is kept", none -> loop.quit(0)));
    catalog.add(new LocalCommand("quit", null, "The same as /exit", none -> loop.quit(0)));
  }

  private void bindShortcuts(KeyDispatcher keys, QueuePicker queuePicker) {
    Shortcuts shortcuts = new Shortcuts(state, history, clipboard, options.isRemote());
    keys.bind(Key.Action.SEARCH_HISTORY, shortcuts::searchHistory);
    keys.bind(Key.Action.SHOW_OUTPUT, shortcuts::showToolOutput);
    keys.bind(Key.Action.PASTE_IMAGE, shortcuts::pasteImage);
    keys.bind(Key.Action.SHOW_QUEUE, queuePicker::open);
  }

  private int run() throws IOException, InterruptedException {
    try (window;
        client) {
      String place = requireNonNullElse(options.server(), options.files().folder().toString());
      state
          .transcript()
          .add(
              Rows.wrap(
                  Rows.join(
                      Style.STRONG.of("midturn "),
                      Style.FAINT.of(options.version() + Rows.SEPARATOR + place)),
                  width()));
      window.listen(this::signalled);
      client.ended().thenRunAsync(() -> fail("The connection to the agent has ended"), loop);
      int exitCode =
          loop.run(
              window::draw,
              () ->
                  state.turn().isRunning()
                      || state.permission().isOpen()
                      || !state.answers().isEmpty());
      window.endExternalEditor();
      printFinalRows();
      if (failure != null) {
        throw new IOException(failure);
      }
      return exitCode;
    }
  }

  private @Nullable Void failedToStart(Throwable thrown) {
    String message = AwaitedAnswers.describe(thrown);
    fail(
        thrown.getCause() instanceof RpcException error && "no_model".equals(error.reason())
            ? message + "\nTo try it with no set-up: midturn --model demo"
            : message);
    return null;
  }

  private void saveInHistory(String text) {
    try {
      if (savesHistory) {
        history.save(state.turn().session(), text);
      }
    } catch (IOException e) {
      savesHistory = false;
      state.transcript().notice(Style.WARNING, "Input is not being kept for Ctrl+R: " + e);
    }
  }

  private void update(SessionUpdate.Notification notification) {
    SessionId session = notification.sessionId();
    SessionUpdate update = notification.update();
    if (state.children().includes(session)) {
      state.children().take(session, update);
      return;
    } else if (!sessions.admits(session)) {
      return;
    }
    state.children().take(session, update);
    state.transcript().show(update);
    state.facts().take(update);
    if (update instanceof SessionUpdate.UserChunk echo) {
      state.turn().refreshQueue();
      if (!state.turn().isOpen() && echo.content() instanceof ContentBlock.Text earlier) {
        history.remember(earlier.text());
      }
    }
  }

  private void queueUpdate(MidturnInput.QueueUpdate update) {
    if (state.children().includes(update.sessionId())) {
      state.children().queueChanged(update);
    } else if (sessions.admits(update.sessionId())) {
      state.turn().queueChanged(update);
    }
  }

  private void ask(PermissionPrompt.Question question) {
    if (!state.children().includes(question.request().sessionId())) {
      state.permission().ask(question);
      return;
    }
    Permission.Request named = state.children().named(question.request());
    state.permission().ask(new PermissionPrompt.Question(named, question.answer()));
    question
        .answer()
        .whenCompleteAsync(
            (answer, withdrawn) -> state.transcript().forget(named.toolCall().toolCallId()), loop);
  }

  private void ownerGone(SessionRef session) {
    if (sessions.admits(session.sessionId())) {
      state.facts().setGuest(false);
    }
  }

  /** Leaves the transcript on the screen, with whatever would otherwise vanish with the panel. */
  private void printFinalRows() {
    TranscriptView transcript = state.transcript();
    boolean goesOn =
        (options.isRemote() || state.facts().isGuest())
            && state.turn().isRunning()
            && !state.turn().isStopping();
    if (goesOn) {
      transcript.leaveTurn();
    } else {
      transcript.endTurn();
    }
    state.queuedDraft().handBack();
    String draft = state.editor().text();
    if (!draft.isBlank()) {
      transcript.add(
          Stream.concat(Stream.of(Style.FAINT.of("Not sent:")), draft.lines().map(Style.PLAIN::of))
              .toList());
    }
    if (state.turn().isOpen() && transcript.hasMessages()) {
      int queued = state.turn().queue().size();
      String left =
          (goesOn ? "The turn goes on without you. " : "")
              + (queued == 0 ? "" : Rows.count(queued, "input") + " still queued. ");
      transcript.add(
          List.of(
              Style.FAINT.of(left + "To come back:"),
              Style.FAINT.of(options.command() + " --session " + state.turn().session())));
    }
    window.closePanel();
  }

  private void signalled(int exitCode) {
    loop.quit(exitCode);
    Daemons.after(SIGNAL_TIMEOUT, () -> System.exit(exitCode));
  }

  private void fail(String message) {
    failure = message;
    loop.quit(1);
  }
}
