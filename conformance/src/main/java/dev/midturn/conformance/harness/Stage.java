package dev.midturn.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.model.ScriptedModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/** Scratch folders, a scripted model, and the processes of one scenario. */
public final class Stage implements AutoCloseable {
  private static final List<String> INHERITED = List.of("PATH", "JAVA_HOME");
  private static final int SHOWN_CHARS = 600;
  private static final int SHOWN_LINES = 120;

  private final Path root =
      Uncheck.get(() -> Files.createTempDirectory("midturn-stage").toRealPath());
  private final ScriptedModel model;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Child> children = new CopyOnWriteArrayList<>();
  private final List<AcpClient> clients = new CopyOnWriteArrayList<>();
  private final Path workspace;

  public Stage() {
    this("workspace");
  }

  public Stage(String workspaceName) {
    this(workspaceName, new ScriptedModel());
  }

  /** {@code model} is closed with the stage. */
  public Stage(String workspaceName, ScriptedModel model) {
    this.model = model;
    workspace = folder(workspaceName);
    environment.putAll(System.getenv());
    environment.keySet().retainAll(INHERITED);
    environment.put("HOME", folder("home").toString());
    environment.put("MIDTURN_HOME", home().toString());
    // A gate's command writes its process id beside the workspace, which a sandbox would not allow.
    environment.put("MIDTURN_APPROVE", "ask");
    environment.put("LANG", "C.UTF-8");
  }

  public ScriptedModel model() {
    return model;
  }

  public Path workspace() {
    return workspace;
  }

  /** {@code MIDTURN_HOME}, which the agent makes when it needs it. */
  public Path home() {
    return root.resolve("midturn");
  }

  /** A scratch folder beside the workspace, made on first use. */
  public Path folder(String name) {
    return Uncheck.get(() -> Files.createDirectories(root.resolve(name)));
  }

  /** The whole environment of processes spawned from now on. Change it as needed. */
  public Map<String, String> environment() {
    return environment;
  }

  /** Writes a file in the workspace. */
  @CanIgnoreReturnValue
  public Path write(String name, String text) {
    Path file = workspace.resolve(name);
    Uncheck.run(() -> Files.createDirectories(file.getParent()));
    return Uncheck.get(() -> Files.writeString(file, text));
  }

  /** The text of a file in the workspace; empty if there is none. */
  public String read(String name) {
    Path file = workspace.resolve(name);
    return Files.exists(file) ? Uncheck.get(() -> Files.readString(file)) : "";
  }

  public Gate gate() {
    return new Gate(Uncheck.get(() -> Files.createTempDirectory(root, "gate")));
  }

  /** A gate that a sandboxed command can use. Its process id means nothing outside. */
  public Gate gateInWorkspace() {
    return new Gate(Uncheck.get(() -> Files.createTempDirectory(workspace, "gate")));
  }

  /** Starts {@code command} in the workspace. */
  public Child spawn(List<String> command) {
    return spawn(workspace, command);
  }

  public Child spawn(Path directory, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return adopt(Child.start(builder));
  }

  /** Makes {@code child} end with the stage. */
  public Child adopt(Child child) {
    children.add(child);
    return child;
  }

  /** Launches an agent. The client has not yet initialized. */
  public AcpClient connect(Launcher launcher) {
    AcpClient client = new AcpClient(launcher.launch(this), workspace);
    clients.add(client);
    return client;
  }

  /** Sends SIGKILL to every process on the stage. The folders and the model stay. */
  public void crash() {
    children.forEach(Child::close);
  }

  /**
   * Runs {@code script} and closes the stage. A failure says {@code where}, with the transcript.
   */
  public void play(String where, Runnable script) {
    try (Stage stage = this) {
      script.run();
    } catch (AssertionError e) {
      throw new AssertionError(where + ": " + e.getMessage() + "\n" + transcript(), e);
    }
  }

  /** Plays {@code total} rounds, on a new stage for each {@code perStage} of them. */
  public static void inRounds(int total, int perStage, ObjIntConsumer<Stage> rounds) {
    for (int done = 0; done < total; done += perStage) {
      Stage stage = new Stage();
      int some = Math.min(perStage, total - done);
      stage.play("in the " + some + " rounds after " + done, () -> rounds.accept(stage, some));
    }
  }

  /** A folder and all that is below it. */
  public static List<Path> walk(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The last frames, model requests and error output, to explain a failure. */
  public String transcript() {
    StringBuilder text = new StringBuilder();
    for (AcpClient client : clients) {
      Stream<String> lines =
          client.frames().all().stream()
              .map(frame -> (frame.fromAgent() ? "<- " : "-> ") + frame.line());
      section(text, "frames", lines);
    }
    section(
        text,
        "model requests",
        model.requests().stream().map(request -> request.shape().toString()));
    for (Child child : children) {
      if (clients.stream().noneMatch(client -> client.process().equals(child))) {
        section(text, "stdout of " + child.command(), child.output().lines());
      }
      section(text, "stderr of " + child.command(), child.errors().lines());
    }
    return text.toString();
  }

  private static void section(StringBuilder text, String title, Stream<String> content) {
    List<String> lines = content.toList();
    if (!lines.isEmpty()) {
      text.append(title).append(":\n");
    }
    for (String line : lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size())) {
      String shown = line.length() > SHOWN_CHARS ? line.substring(0, SHOWN_CHARS) + "..." : line;
      text.append("  ").append(shown).append('\n');
    }
  }

  /** Ends everything, then fails if a model request or a frame was malformed. */
  @Override
  public void close() {
    List<String> faults = new ArrayList<>(model.faults());
    clients.forEach(client -> faults.addAll(client.faults()));
    crash();
    model.close();
    FileUtils.deleteQuietly(root.toFile()); // A process that is still dying may write a last file.
    assertThat(faults).as("malformed traffic").isEmpty();
  }
}
