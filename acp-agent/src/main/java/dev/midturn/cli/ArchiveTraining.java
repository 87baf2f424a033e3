package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Option;
import dev.midturn.front.remote.RemoteAgent;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.ServerAddress;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.front.shared.Token;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.lang.module.ModuleReader;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Plays a steered turn against a scripted model on loopback, in a scratch folder. The launcher runs
 * it once to learn which classes belong in a class-data archive: with "local" those of the agent,
 * and with "remote" those of {@code serve} and {@code --connect}.
 */
public final class ArchiveTraining {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(60);

  /**
   * These classes are archived whether or not the training ran them. One missing class would make
   * the JVM open the jar, which takes as long as loading 400 archived ones.
   */
  private static final Pattern WANTED =
      Pattern.compile(
          "((?:dev/midturn|okhttp3/internal/http[12]?)/.*"
              + "|org/jline/terminal/impl/(?:\\w*(?:Unix|Termios)\\w*|jni/\\w*|jni/linux/\\w*)[$\\w]*)\\.class");

  /** A larger archive takes more memory, also for what is never loaded from it. */
  private static final Pattern NOT_LOCAL =
      Pattern.compile("dev/midturn/(front/(server|web|remote|demo)|setup|tool/mcp)/");

  private final Path folder;
  private final Midturn midturn;

  private ArchiveTraining(Path folder, TrainingModel model) {
    // The question about its command keeps the turn open while it is steered.
    Map<Option, String> flags =
        Map.of(
            Option.APPROVE, "ask", Option.MODEL, "openai/scripted", Option.BASE_URL, model.url());
    this.folder = folder;
    this.midturn =
        Midturn.from(flags, Map.of("MIDTURN_HOME", folder.toString(), "PATH", "/usr/bin:/bin"));
  }

  public static void main(String[] args)
      throws IOException, ClassNotFoundException, InterruptedException, GeneralSecurityException {
    boolean remote = args[0].equals("remote");
    // A start waits for this, so it must end even if it hangs.
    Daemons.after(TIME_LIMIT, () -> System.exit(1));
    // A server starts seldom, and the classes of TLS would add most of a megabyte to each package.
    try (Scratch scratch = Scratch.create("midturn-training");
        TrainingModel model =
            remote ? new TrainingModel() : TrainingModel.behindTls(scratch.folder())) {
      ArchiveTraining training = new ArchiveTraining(scratch.folder().toRealPath(), model);
      if (remote) {
        training.playRemote();
      } else {
        training.playLocal();
        training.useTheSandbox();

        Rehearsal.turn();
      }
      training.lookFromOutside();
      TrainingTerminal.play(training.midturn, training.folder);
    }
    var unused = Commands.all().parseArgs("run", "-p", "text");
    unused = Commands.neededFor("acp").parseArgs("acp", "--model", "any");
    loadTheRest(remote);
  }

  /** Looks for a running session, as {@code midturn steer} does. */
  private void lookFromOutside() {
    try (StoredSessions sessions = new StoredSessions(midturn.settings().home())) {
      var unused =
          sessions.holderOf(InputId.random()).isPresent() || sessions.runningHere().isPresent();
    }
  }

  private void playLocal() throws IOException {
    Streams.Pair ends = Streams.pair();
    try (LocalAgent agent = new LocalAgent(midturn, ends.agent().in(), ends.agent().out())) {
      CompletableFuture<?> editor =
          CompletableFuture.runAsync(new TrainingEditor(ends.client(), folder)::steer);
      agent.listen();
      editor.join();
    }
  }

  private void useTheSandbox() {
    try (SessionHost host = midturn.open();
        Session session = host.create(Workspace.at(folder))) {
      session.setApproval(ApprovalPolicy.AUTO);
      session.subscribe(
          event -> {
            if (event.body() instanceof Event.PermissionAsked) {
              session.cancel(); // This machine has no sandbox.
            }
          });
      session.send("!false").outcome().join();
    }
  }

  private void playRemote() throws IOException {
    Token token = Token.readOrCreate(folder.resolve("token"));
    Address anyPort = new Address(InetAddress.getLoopbackAddress(), 0, null);
    ServerConfig site = new ServerConfig(folder, anyPort, token, midturn.config().approval());
    try (Server server = Server.start(midturn.open(), site, null)) {
      playThrough("ws://127.0.0.1:" + server.port(), token, TrainingEditor::steer);
      playThrough("http://127.0.0.1:" + server.port(), token, TrainingEditor::prompt);
    }
  }

  private void playThrough(String target, Token token, Consumer<TrainingEditor> part)
      throws IOException {
    Streams.Pair ends = Streams.pair();
    CompletableFuture<?> editor =
        CompletableFuture.runAsync(() -> part.accept(new TrainingEditor(ends.client(), folder)));
    new RemoteAgent(
            new RemoteServer(ServerAddress.parse(target), token, RemoteServer.DEFAULT_TIMEOUTS),
            null)
        .serve(ends.agent().in(), ends.agent().out());
    editor.join();
  }

  private static void loadTheRest(boolean remote) throws IOException, ClassNotFoundException {
    for (String file : filesOfTheProgram()) {
      Matcher name = WANTED.matcher(file);
      if (name.matches() && (remote || !NOT_LOCAL.matcher(file).lookingAt())) {
        Class.forName(
            name.group(1).replace('/', '.'), false, ArchiveTraining.class.getClassLoader());
      }
    }
  }

  /** Lists the program's files, from its jar or from the module that a package brings. */
  private static List<String> filesOfTheProgram() throws IOException {
    Module module = ArchiveTraining.class.getModule();
    if (module.isNamed()) {
      try (ModuleReader files =
          module
              .getLayer()
              .configuration()
              .findModule(module.getName())
              .orElseThrow()
              .reference()
              .open()) {
        return files.list().toList();
      }
    }
    try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
      return jar.stream().map(JarEntry::getName).toList();
    }
  }
}
