package dev.midturn.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real tools, opened as a session opens them, in a real folder. */
@Timeout(60)
public abstract class ToolFixture {
  @TempDir protected Path outside;
  protected Path root;
  protected Workspace workspace;
  protected final Map<String, String> env = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
  protected final List<String> notices = new CopyOnWriteArrayList<>();
  protected final BlockingQueue<String> progress = new LinkedBlockingQueue<>();

  /** What the calls of a test run in. A test that expects a question overrides {@link #answer}. */
  protected List<Path> uncovered = List.of();

  protected final Tool.Context context =
      new Tool.Context() {
        @Override
        public SessionId session() {
          return new SessionId("test");
        }

        @Override
        public AbortSignal abort() {
          return abort;
        }

        @Override
        public List<Path> uncovered() {
          return uncovered;
        }

        @Override
        public void progress(String output) {
          progress.add(output);
        }

        @Override
        public Tool.Consent ask(Tool.Preview question, String scope, AbortSignal withdrawal) {
          return answer(question, scope);
        }
      };

  protected Tool.Consent answer(Tool.Preview question, String scope) {
    throw new AssertionError("The call asked: " + question.title());
  }

  protected ApprovalPolicy policy = ApprovalPolicy.ASK;
  protected AbortSignal abort = new AbortSignal();
  protected Toolbox toolbox;
  private Toolbox.Equipment turn;

  @BeforeEach
  protected void makeWorkspace() throws IOException {
    root = Files.createDirectory(outside.resolve("work space"));
    workspace = Workspace.at(root);
    env.put("HOME", Files.createDirectory(outside.resolve("user")).toString());
    env.put("MIDTURN_HOME", outside.resolve("home").toString());
  }

  @AfterEach
  protected void closeToolbox() {
    if (toolbox != null) {
      toolbox.close();
    }
  }

  /** Starts a turn. */
  @CanIgnoreReturnValue
  protected Toolbox.Equipment equip() {
    if (toolbox == null) {
      toolbox = new Toolboxes(Settings.load(Map.of(), env), env).open(workspace);
      toolbox.usePolicy(policy);
    }
    turn = toolbox.equip(notices::add, abort);
    return turn;
  }

  protected void connect(McpServer server) throws InterruptedException {
    workspace = new Workspace(root, List.of(server), null, null);
    awaitMcpTools();
  }

  /** On a busy machine a server can take longer to start than a turn waits. */
  protected void awaitMcpTools() throws InterruptedException {
    while (equip().tools().stream().noneMatch(tool -> tool.spec().name().startsWith("mcp__"))) {
      assertThat(notices).allMatch(notice -> notice.contains("slow to start"));
      Thread.sleep(20);
    }
  }

  protected Tool tool(String name) {
    return (turn == null ? equip() : turn)
        .tools().stream()
            .filter(tool -> tool.spec().name().equals(name))
            .findFirst()
            .orElseThrow(() -> new AssertionError("No tool " + name + "; notices: " + notices));
  }

  /** {@code arguments} are names and values in turn. */
  protected Tool.Action prepare(String tool, Object... arguments) throws ToolException {
    Map<String, Object> json = new LinkedHashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      json.put((String) arguments[i], arguments[i + 1]);
    }
    return tool(tool).prepare(Json.write(json), abort);
  }

  /** Runs a call, and has the model respond to its result. */
  @CanIgnoreReturnValue
  protected String run(String tool, Object... arguments) throws ToolException {
    String result = prepare(tool, arguments).run(context).text();
    toolbox.responded();
    return result;
  }

  protected void edit(String path, String oldText, String newText) throws ToolException {
    run("edit_file", "path", path, "old_text", oldText, "new_text", newText);
  }

  /** What read_file gives, without the lines' numbers. */
  @CanIgnoreReturnValue
  protected String read(String path) throws ToolException {
    return run("read_file", "path", path).replaceAll("(?md)^\\d+\\t", "");
  }

  protected void shell(String command) throws ToolException {
    assertThat(run("run_command", "command", command)).endsWith("Exit status 0.");
  }

  protected Future<Tool.Output> start(Tool.Action action) {
    FutureTask<Tool.Output> running = new FutureTask<>(() -> action.run(context));
    new Thread(running).start();
    return running;
  }

  @CanIgnoreReturnValue
  protected Path write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Polls, since nothing announces the end of another parent's child. A zombie counts as ended. */
  protected static void awaitEnd(String pid) throws IOException, InterruptedException {
    while (true) {
      Process ps = new ProcessBuilder("ps", "-o", "stat=", "-p", pid).start();
      String state = new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
      if (state.isEmpty() || state.startsWith("Z")) {
        return;
      }
      Thread.sleep(10);
    }
  }

  /** The arguments that make this JVM run {@code main}. */
  protected static List<String> javaCommand(Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }
}
