package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;

/** The system's real sandbox, on files and servers that the test makes. */
public abstract class SandboxFixture extends ToolFixture {
  protected static final String HINT = "The sandbox is the likely cause";
  protected static final String OK = "Exit status 0.";
  protected static final String INIT =
      "git init -q -b main && git config user.name n && git config user.email e@e";

  /** The titles of the questions that commands have asked. */
  protected final List<String> questions = new CopyOnWriteArrayList<>();

  protected volatile Tool.Consent consent = Tool.Consent.REFUSED;
  protected Path home;

  public static boolean isInstalled(String program) {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }

  @BeforeEach
  protected void useTheDefaultPolicy() throws IOException {
    assumeTrue(OS.MAC.isCurrentOs() || isInstalled("bwrap"), ".ci/run installs bubblewrap");
    policy = ApprovalPolicy.AUTO;
    home = Path.of(env.get("HOME")).toRealPath();
  }

  @Override
  protected Tool.Consent answer(Tool.Preview question, String scope) {
    questions.add(question.title());
    return consent;
  }

  @CanIgnoreReturnValue
  protected String confined(String command) throws ToolException {
    Tool.Action action = prepare("run_command", "command", command);
    assertThat(policy.allows(Tool.Effect.EXECUTE, action)).as("runs unasked; %s", notices).isTrue();
    action.work().setUp(context);
    return action.run(context).text();
  }

  @CanIgnoreReturnValue
  protected String unconfined(String command) throws ToolException {
    Tool.Action action = outsideSandbox(command);
    assertThat(policy.allows(Tool.Effect.EXECUTE, action)).isFalse();
    assertThat(action.preview().title()).startsWith("Outside the sandbox: ");
    String result = action.run(context).text();
    assertThat(result).endsWith(OK);
    return result;
  }

  protected Tool.Action outsideSandbox(String command) throws ToolException {
    return prepare("run_command", "command", command, "outside_sandbox", true, "reason", "A test.");
  }

  /** Starts the job {@code id}, and waits until it prints "up". */
  protected void startJob(int id, String command) throws ToolException {
    if (!run("run_command", "background", true, "command", command).contains("up\n")) {
      assertThat(run("job", "id", id, "action", "wait", "text", "up")).contains("up");
    }
  }

  /** The next call opens a new session in the same workspace. */
  protected void newSession() {
    toolbox.close();
    toolbox = null;
    equip();
  }

  @CanIgnoreReturnValue
  protected Path inHome(String name, String text) throws IOException {
    return write(home.resolve(name).toString(), text);
  }

  protected static void makeExecutable(Path file) {
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
