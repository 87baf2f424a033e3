package dev.midturn.it.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.net.httpserver.HttpServer;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The scripted model works under the default policy, with the real tools and the real sandbox. */
@EnabledOnOs(OS.LINUX)
@EnabledIf("bubblewrapIsInstalled")
class WorkingDayIT extends BlackBox {
  private static final String SERVER =
      """
      use IO::Socket; $| = 1;
      my $server = IO::Socket::INET->new(Listen => 5, LocalAddr => '127.0.0.1:8080') or die;
      print "listening\\n";
      while (my $client = $server->accept) {
        while (<$client>) { last if /^\\s*$/ }
        print $client "HTTP/1.0 200 OK\\r\\n\\r\\n", `sh src/greet.sh Ada`;
      }
      """;

  /** .ci/run installs it. */
  static boolean bubblewrapIsInstalled() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "bwrap")));
  }

  @BeforeEach
  void useTheDefaultPolicy() {
    stage.environment().remove("MIDTURN_APPROVE");
  }

  @Test
  void aDaysWorkAsksOnceForLocalSettingsAndOnceToLeaveTheSandbox() throws IOException {
    stage.write("src/greet.sh", "# Greets\necho \"Helo, $1\"\n");
    stage.write("test.sh", "sh src/greet.sh Ada | grep -x 'Hello, Ada!'\n");
    stage.write("server.pl", SERVER);
    stage.write(".gitignore", ".env\nvendor/\n");
    stage.write(".env", "TOKEN=hunter2\n");
    asUser(
        "git init -qb main && git config user.name n && git config user.email e@e && git add . && git commit -qm First");
    HttpServer registry = registry();
    try {
      String fetch =
          "curl -fsS --create-dirs -o vendor/lib.sh http://127.0.0.1:"
              + registry.getAddress().getPort()
              + "/lib.sh";
      AcpSession session = session();
      session.client().holdQuestions();
      Call turn = session.prompt("Fix the greeting, try it, commit it and fetch the library");
      Day day = new Day();
      assertThat(day.step.request().system()).contains("Git: branch main", "run in a sandbox");

      assertThat(day.call("list_files")).contains("src/greet.sh");
      assertThat(day.call("search", "pattern", "Helo", "context", 1))
          .contains("greet.sh-1-# Greets");
      assertThat(day.call("read_file", "path", "src/greet.sh")).contains("2\techo");
      day.step.call(
          ToolUse.of(
              "run_command", "command", "git log --oneline && grep -rs TOKEN .; sh test.sh"));
      Question localSettings = session.client().nextQuestion();
      assertThat(localSettings.toolCall().get("title").text()).endsWith("local settings: .env");
      localSettings.reject();
      day.step = model.next();
      assertThat(day.step.request().body().toString())
          .contains("The sandbox hides .env")
          .contains("First", "Exit status 1.")
          .doesNotContain("hunter2");
      day.call(
          "edit_file",
          "path",
          "src/greet.sh",
          "edits",
          List.of(
              Node.object("old_text", "Helo", "new_text", "Hello"),
              Node.object("old_text", "$1", "new_text", "$1!")));
      assertThat(day.run("sh test.sh")).contains("Exit status 0.");
      day.call("run_command", "command", "perl server.pl", "background", true);
      assertThat(day.call("job", "id", 1, "action", "wait", "text", "listening"))
          .contains("is running");
      assertThat(day.run("curl -sS http://127.0.0.1:8080/")).startsWith("Hello, Ada!");
      assertThat(day.call("job", "id", 1, "action", "stop")).contains("Stopped");
      assertThat(day.run("git add -A && git commit -qm 'Fix the greeting'"))
          .isEqualTo("Exit status 0.");
      assertThat(day.run(fetch)).contains("The sandbox is the likely cause");
      assertThat(session.client().questionsHeld()).isOne();

      day.step.call(
          ToolUse.of(
              "run_command", "command", fetch, "outside_sandbox", true, "reason", "It must."));
      Question question = session.client().nextQuestion();
      assertThat(question.toolCall().get("title").text()).startsWith("Outside the sandbox: curl");
      question.allow();
      day.step = model.next();
      assertThat(day.run("sh vendor/lib.sh")).startsWith("the library");
      day.step.say("Done.");

      assertThat(turn.stopReason()).isEqualTo("end_turn");
      assertThat(session.client().frames().all())
          .filteredOn(frame -> frame.is("session/request_permission"))
          .hasSize(2);
      assertThat(asUser("git status -s; git log --format=%s"))
          .isEqualToIgnoringNewLines("Fix the greeting\nFirst");
    } finally {
      registry.stop(0);
    }
  }

  @Test
  void aSandboxedJobAndTheTempFolderEndWithAKilledAgent() {
    AcpSession session = session();
    session.prompt("start");
    Day day = new Day();
    day.call(
        "run_command",
        "command",
        "exec 9>lock; flock 9; (setsid sleep 600 &); echo up; sleep 600",
        "background",
        true);
    day.call("job", "id", 1, "action", "wait", "text", "up");
    Path temp =
        session
            .client()
            .process()
            .handle()
            .descendants()
            .map(process -> List.of(process.info().arguments().orElse(new String[0])))
            .filter(arguments -> arguments.contains("midturn-sandbox"))
            .map(arguments -> Path.of(arguments.get(arguments.size() - 1)))
            .findFirst()
            .orElseThrow();
    assertThat(temp).isDirectory();

    session.client().process().handle().destroyForcibly();

    asUser("flock -w 20 lock true");
    Wait.until("the temporary folder to go", () -> !Files.exists(temp));
  }

  @Test
  void aPrefixIsRememberedForItsWorkspaceUntilItIsRevoked() {
    AcpSession first = session();
    first.client().holdQuestions();
    first.prompt("start");
    model.next().call(outside("git status"));
    first.client().nextQuestion().choose("allow_always");
    model.next().say("ok");

    AcpSession second = session();
    second.client().holdQuestions();
    second.prompt("start");
    model.next().call(outside("git status -s"), outside("git status; touch a"));
    Question chained = second.client().nextQuestion();
    assertThat(chained.toolCall().get("title").text()).endsWith("touch a");
    chained.reject();
    Exchange step = model.next();
    assertThat(second.ask("/permissions")).contains("1  git status");
    assertThat(second.ask("/permissions revoke 1")).contains("Revoked");
    step.call(outside("git status"));
    second.client().nextQuestion().reject();
    assertThat(model.next().request().last().text()).startsWith("Denied");
  }

  @Test
  void aBangFromAnEditorRunsInTheSandbox() {
    Path home = stage.folder("home");

    session().ask("!touch inside ~/outside");

    assertThat(stage.workspace().resolve("inside")).exists();
    assertThat(home.resolve("outside")).doesNotExist();
  }

  @Test
  void aHeadlessRunNamesTheHostThatItLacked() {
    stage.write(".env", "TOKEN=hunter2\n");

    Child hidden = inOwnNetwork("!true");
    assertThat(hidden.awaitEnd()).as(hidden.errors()).isZero();
    assertThat(hidden.errors()).contains("The sandbox hides .env");

    Child lacking = inOwnNetwork("!curl -fs https://a.example");
    assertThat(lacking.awaitEnd()).isOne();
    assertThat(lacking.errors()).contains("local settings: .env", "--allow-hosts a.example");
  }

  /** There, a guard that fails can reach nothing. */
  private Child inOwnNetwork(String prompt) {
    List<String> line = new ArrayList<>(List.of("unshare", "--map-root-user", "--net"));
    line.addAll(Midturn.command("run", "--model", "demo", "--input-format", "none", "-p", prompt));
    return stage.spawn(line);
  }

  @Test
  void theFirstRequestIsSmall() {
    session().prompt("start");

    assertThat(model.next().request().body().toString()).hasSizeLessThan(8000);
  }

  private static ToolUse outside(String command) {
    return ToolUse.of(
        "run_command", "command", command, "outside_sandbox", true, "reason", "It must.");
  }

  @CanIgnoreReturnValue
  private String asUser(String command) {
    Child shell = stage.spawn(List.of("sh", "-c", command));
    assertThat(shell.awaitEnd()).as(shell.errors()).isZero();
    return shell.output();
  }

  /** A server on this machine's loopback, which no sandboxed command reaches. */
  private static HttpServer registry() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/lib.sh",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("echo the library".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }

  /** Makes one call at a time. */
  private final class Day {
    private Exchange step = model.next();

    @CanIgnoreReturnValue
    String call(String tool, Object... arguments) {
      step.call(ToolUse.of(tool, arguments));
      step = model.next();
      List<String> results = step.request().texts(ModelRequest.Role.TOOL);
      return results.get(results.size() - 1);
    }

    String run(String command) {
      return call("run_command", "command", command);
    }
  }
}
