package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripted model does a small real job with the real tools. */
class CodingIT extends BlackBox {
  @ParameterizedTest
  @ValueSource(strings = {"openai", "anthropic", "ollama"})
  void aSteerChangesWhatEndsUpOnDisk(String provider) {
    stage.write("AGENTS.md", "Run sh test.sh before you stop.\n");
    stage.write(".gitignore", "build/\n");
    stage.write("build/copy.sh", "greet() { echo stale; }\n");
    stage.write("src/greet.sh", "greet() {\r\n  echo \"Helo, $1\"\r\n}\r\n");
    stage.write(
        "test.sh",
        "eval \"$(tr -d '\\r' < src/greet.sh)\"\ngreet Ada | grep -E '^(Hello|Bonjour), Ada$'\n");
    List<String> command =
        Midturn.command("acp", "--model", provider + "/scripted", "--base-url", model.url());
    AcpSession session = stage.connect(on -> on.spawn(command)).initialize().newSession();

    Call turn = session.prompt("Make the test pass");
    Exchange step = model.next();
    assertThat(step.request().system()).contains("Run sh test.sh");
    step.think("First see it fail.")
        .call(
            ToolUse.of("run_command", "command", "sh test.sh"),
            ToolUse.of("search", "pattern", "greet\\(\\)"));

    step = model.next();
    assertThat(step.request().texts(Role.TOOL).get(0)).contains("1");
    assertThat(step.request().last().text()).contains("src/greet.sh:1").doesNotContain("build/");
    new MidturnInbox(session).steer("Greet with Bonjour");
    step.call(ToolUse.of("read_file", "path", "src/greet.sh"));

    step = model.next();
    assertThat(step.shape()).endsWith("assistant", "tool", "user:Greet with Bonjour");
    assertThat(step.request().texts(Role.TOOL)).last().asString().contains("Helo");
    // The edit is made from the request, so it can be right only if the steer really arrived.
    String greeting = step.request().last().text().replace("Greet with ", "");
    step.call(
        ToolUse.of("edit_file", "path", "src/greet.sh", "old_text", "Helo", "new_text", greeting),
        ToolUse.of("run_command", "command", "sh test.sh"));

    step = model.next();
    assertThat(step.request().last().text()).contains("Bonjour, Ada");
    step.say("It passes.");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(stage.read("src/greet.sh"))
        .isEqualTo("greet() {\r\n  echo \"Bonjour, $1\"\r\n}\r\n");
    session.awaitUpdate("agent_thought_chunk", "First see it fail.");
    assertThat(session.updates("tool_call", "tool_call_update"))
        .anyMatch(row -> row.line().contains("\"type\":\"diff\""));
  }

  @Test
  void theSystemPromptIsFixedForTheLengthOfATurn() {
    stage.write("AGENTS.md", "old rules");
    AcpSession session = session();
    Call turn = session.prompt("start");
    Exchange first = model.next();
    stage.write("AGENTS.md", "new rules");
    new MidturnInbox(session).followUp("F1");
    model.agree();
    first.say("ok");
    turn.result();
    assertThat(model.lastRequest().system()).contains("old rules");

    session.ask("again");
    assertThat(model.lastRequest().system()).contains("new rules");
  }

  @Test
  void anEditorsUnsavedBufferIsReadAndWrittenInPlaceOfTheFile() {
    stage.write("a.txt", "on disk\n");
    Node files = Node.object("readTextFile", true, "writeTextFile", true);
    AcpClient client =
        stage.connect(Midturn.acp()).initialize("clientCapabilities", Node.object("fs", files));
    AtomicReference<String> buffer = new AtomicReference<>("unsaved draft\n");
    client.serve("fs/read_text_file", params -> Node.object("content", buffer.get()));
    client.serve(
        "fs/write_text_file",
        params -> {
          buffer.set(params.get("content").text());
          return Node.object();
        });

    client.newSession().prompt("start");
    model
        .next()
        .call(
            ToolUse.of("read_file", "path", "a.txt"),
            ToolUse.of("edit_file", "path", "a.txt", "old_text", "draft", "new_text", "edit"));

    assertThat(model.next().request().texts(Role.TOOL).get(0)).contains("unsaved draft");
    assertThat(buffer).hasValue("unsaved edit\n");
    assertThat(stage.read("a.txt")).isEqualTo("on disk\n");
  }

  @Test
  void aPromptsLinksResourcesAndImagesReachTheModel() {
    Node link =
        Node.object("type", "resource_link", "name", "a.txt", "uri", "file:///project/a.txt");
    Node resource =
        Node.object(
            "type",
            "resource",
            "resource",
            Node.object("uri", "file:///project/b.txt", "text", "embedded words"));
    List<Node> prompt = new ArrayList<>(Blocks.textAndImage("look"));
    prompt.addAll(List.of(link, resource));

    session().call("session/prompt", "prompt", prompt);

    ModelRequest request = model.next().request();
    assertThat(request.allText())
        .contains("look", "/project/a.txt", "/project/b.txt", "embedded words");
    assertThat(request.body().toString()).contains(Blocks.PIXEL);
  }

  @Test
  void escapesAndEndlessThingsEndInABoundedResult() throws IOException {
    Path secret = Files.writeString(stage.folder("outside").resolve("secret"), "hidden words");
    Files.createSymbolicLink(stage.workspace().resolve("link"), secret.getParent());
    try (java.io.RandomAccessFile huge =
        new java.io.RandomAccessFile(stage.write("huge", "text\n").toFile(), "rw")) {
      huge.setLength(1L << 30);
    }
    stage.write("runaway", "a".repeat(60) + "!\n");
    stage.environment().put("OPENAI_API_KEY", "hidden-key");

    AcpSession session = session();
    session.client().holdQuestions();
    session.prompt("start");
    model
        .next()
        .call(
            ToolUse.of("read_file", "path", "../outside/secret"),
            ToolUse.of("read_file", "path", secret),
            ToolUse.of("read_file", "path", "link/secret"),
            ToolUse.of("write_file", "path", "link/secret", "content", "overwritten"),
            ToolUse.of("search", "pattern", "hid+en"),
            ToolUse.of("read_file", "path", "huge"),
            ToolUse.of("search", "pattern", "^(.*a){30}$"),
            ToolUse.of("run_command", "command", "env; cat"),
            ToolUse.of("run_command", "command", "yes", "timeout_seconds", 1));
    for (int read = 0; read < 3; read++) {
      session.client().nextQuestion().reject();
    }
    session.client().nextQuestion().allow();
    session.client().nextQuestion().allow();

    assertThat(model.next().request().texts(Role.TOOL))
        .hasSize(9)
        .allSatisfy(
            result ->
                assertThat(result).isNotBlank().hasSizeLessThan(100_000).doesNotContain("hidden"));
    assertThat(secret).hasContent("hidden words");
  }

  @Test
  void aSecretReachesTheModelOnlyAfterAQuestion() {
    stage.write(".env", "TOKEN=hunter2\n");
    Child run = stage.spawn(Midturn.onModel(stage, "run", "-p", "start"));

    model
        .next()
        .call(
            ToolUse.of("read_file", "path", ".env"),
            ToolUse.of("search", "pattern", "TOKEN"),
            ToolUse.of("search", "pattern", "TOKEN", "glob", ".env"),
            ToolUse.of("edit_file", "path", ".env", "old_text", "TOKEN=\nx", "new_text", ""));
    Exchange last = model.next();
    last.say("I may not.");

    assertThat(last.request().allText()).doesNotContain("hunter2");
    assertThat(run.awaitEnd()).isOne();
    assertThat(run.errors()).contains("Read .env, which may hold secrets", "2 calls were denied");
  }
}
