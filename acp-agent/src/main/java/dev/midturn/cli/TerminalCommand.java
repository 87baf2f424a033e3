package dev.midturn.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.Midturn;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Home;
import dev.midturn.config.Settings;
import dev.midturn.front.remote.RemoteAgent;
import dev.midturn.front.terminal.Escape;
import dev.midturn.front.terminal.TerminalClient;
import dev.midturn.front.terminal.agent.SessionChoice;
import dev.midturn.front.terminal.screen.Tty;
import dev.midturn.inbox.Timing;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.store.SessionFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "midturn",
    description = {
      "A coding agent that takes input while it works.",
      "With no command, it opens the terminal client in the current folder.",
      "`midturn -p TEXT` is short for `midturn run -p TEXT`."
    },
    preprocessor = TerminalCommand.CommandComesFirst.class)
final class TerminalCommand implements Callable<Integer> {
  /** How long a relay gets to tell the server that this client has left. */
  private static final Duration RELAY_TIMEOUT = Duration.ofSeconds(2);

  @Option(
      names = {"-c", "--continue"},
      description = "Reopen the latest session of this folder, passing over headless runs.")
  private boolean latest;

  @Option(names = "--session", paramLabel = "ID", description = "Reopen this session.")
  private @Nullable String session;

  @Option(
      names = "--escape",
      paramLabel = "send|restore",
      description =
          "What Esc does with queued input: send it at once (default), or return it to the editor.")
  private String escape = "send";

  @Option(
      names = "--setup",
      description = "Run `midturn setup` instead. Editors use this to sign in.")
  private boolean setup;

  @Parameters(
      arity = "0..1",
      paramLabel = "PROMPT",
      description = "Start with this prompt, of several words in quotes.")
  private String prompt = "";

  @Mixin private final FolderOptions folders = new FolderOptions();
  @Mixin private final CommonOptions options = new CommonOptions();
  @Mixin private final ConnectOptions connect = new ConnectOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (setup) {
      return SetupCommand.run(options.flags());
    } else if (latest && session != null) {
      throw new ConfigException("Give --continue or --session, not both");
    } else if (folders.isGiven() && connect.isGiven()) {
      throw new ConfigException("With --connect the server chooses the folders");
    } else if (!List.of("send", "restore").contains(escape)) {
      throw new ConfigException("--escape must be one of: send, restore");
    }
    Streams.Pair ends = Streams.pair();
    return connect.isGiven()
        ? runRemote(ends.agent(), ends.client())
        : runLocal(ends.agent(), ends.client());
  }

  private int runLocal(Streams agentEnd, Streams clientEnd)
      throws IOException, InterruptedException {
    Midturn configured = options.midturn();
    Midturn midturn = configured.withConfig(configured.config().atLocalTerminal());
    try (LocalAgent agent = new LocalAgent(midturn, agentEnd.in(), agentEnd.out())) {
      agent.getReady();
      inBackground(agent::listen);
      return runClient(clientEnd, null, midturn.config().steerTiming());
    }
  }

  private int runRemote(Streams agentEnd, Streams clientEnd)
      throws IOException, InterruptedException {
    var flags = options.flags();
    Timing timing = Settings.load(flags, System.getenv()).steerTiming();
    flags.remove(dev.midturn.config.Option.STEER_TIMING);
    RemoteAgent remote = connect.agent(flags.keySet());
    CompletableFuture<?> relay = inBackground(() -> remote.serve(agentEnd.in(), agentEnd.out()));
    try {
      return runClient(clientEnd, connect.target(), timing);
    } finally {
      relay.completeOnTimeout(null, RELAY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).join();
    }
  }

  private int runClient(Streams end, @Nullable String server, Timing timing)
      throws IOException, InterruptedException {
    SessionChoice choice =
        session != null
            ? new SessionChoice.Named(new SessionId(session))
            : latest ? new SessionChoice.Latest() : new SessionChoice.New();
    Escape onEscape = escape.equals("send") ? Escape.SEND : Escape.RESTORE;
    Home home = Home.of(System.getenv());
    TerminalLibrary.unpackOnce(home.cacheDir());
    List<Path> own = new ArrayList<>(home.ownPaths());
    Path token = connect.tokenFile();
    if (token != null) {
      own.add(token.toAbsolutePath());
    }
    Workspace workspace = folders.workspace();
    return TerminalClient.run(
        end.in(),
        end.out(),
        Tty::open,
        new TerminalClient.Options(
            new TerminalFiles(workspace.root(), own),
            workspace.additionalRoots(),
            server,
            folders.commandLine(connect.commandLine(), workspace),
            SessionFiles.folder(home.dataDir()),
            choice,
            prompt,
            onEscape,
            MidturnInput.Timing.valueOf(timing.name()),
            Midturn.version()));
  }

  @CanIgnoreReturnValue
  static CompletableFuture<?> inBackground(IORunnable agent) {
    return Daemons.run(
        "agent",
        () -> {
          try {
            agent.run();
          } catch (IOException | RuntimeException e) {
            Stderr.tell(String.valueOf(e.getMessage()));
          }
        });
  }

  /**
   * Refuses options before a command, as in {@code midturn --approve none run}, where the command
   * would silently run without them. It also makes {@code -p} with no command mean {@code run}.
   */
  static final class CommandComesFirst implements CommandLine.IParameterPreprocessor {
    /** A single word is a mistyped command, and no prompt. */
    private static final Pattern WORD = Pattern.compile("\\w[\\p{Graph}]*");

    private static final Pattern PROMPT = Pattern.compile("-c?p|--prompt(?:=|$)");

    @Override
    public boolean preprocess(
        Stack<String> reversed, CommandSpec root, ArgSpec none, Map<String, Object> info) {
      String taken = null;
      String word = null;
      for (int i = reversed.size() - 1; i >= 0; i--) {
        String argument = reversed.get(i);
        if (root.subcommands().containsKey(argument)) {
          if (taken != null) {
            throw new CommandLine.ParameterException(
                root.commandLine(),
                "Options go after the command: midturn " + argument + " " + taken + " ...");
          }
          break;
        } else if (PROMPT.matcher(argument).lookingAt()) {
          reversed.push("run");
          return false;
        }
        OptionSpec option = root.optionsMap().get(argument);
        if (word == null && WORD.matcher(argument).matches()) {
          word = argument;
        }
        if (option == null || !(option.usageHelp() || option.versionHelp())) {
          taken = argument;
          i -= option == null ? 0 : option.arity().min();
        }
      }
      if (word != null) {
        throw unknownCommand(root, word);
      }
      return false;
    }

    /** picocli's own message would give a wrong position, so only its suggestions are kept. */
    private static CommandLine.ParameterException unknownCommand(CommandSpec root, String word) {
      return new CommandLine.UnmatchedArgumentException(root.commandLine(), List.of(word)) {
        @Override
        public String getMessage() {
          return "Unknown command: '" + word + "'. A prompt takes several words, in quotes.";
        }
      };
    }
  }
}
