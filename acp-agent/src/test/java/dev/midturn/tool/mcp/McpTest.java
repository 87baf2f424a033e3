package dev.midturn.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.model.StubServer;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class McpTest extends ToolFixture {
  private static McpServer stdio(String name, List<String> command) {
    return new McpServer.Stdio(
        name,
        command.get(0),
        command.subList(1, command.size()),
        List.of(new McpServer.Variable("OWN", "given")));
  }

  private void use(McpServer... servers) {
    workspace = new Workspace(root, List.of(servers), null, null);
  }

  private void useTiny() throws InterruptedException {
    connect(stdio("my tiny", javaCommand(TinyMcpServer.class)));
  }

  @Test
  void aServersToolsAskAndRunWithoutModelKeysAndEndWithTheSession() throws Exception {
    env.putAll(Map.of("OPENAI_API_KEY", "the-secret", "AUTH", "Bearer the-secret", "a.b", "c"));
    useTiny();
    assertThat(tool("mcp__my_tiny__echo").spec().effect()).isEqualTo(Tool.Effect.EXECUTE);
    assertThat(run("mcp__my_tiny__echo", "text", "é😀\n")).isEqualTo("{\"text\":\"é😀\\n\"}");
    assertThat(run("mcp__my_tiny__env")).contains("OWN=given", "a.b=c").doesNotContain("secret");
    assertThat(run("mcp__my_tiny__flood")).hasSizeLessThan(31_000);
    assertThat(run("mcp__my_tiny__a_b") + " " + run("mcp__my_tiny__a_b_2")).isEqualTo("a.b a/b");
    assertThat(prepare("mcp__my_tiny__fail").run(context).failed()).isTrue();
    String pid = run("mcp__my_tiny__pid");
    closeToolbox();
    awaitEnd(pid);
  }

  @Test
  void anAbortedCallIsCancelledAtTheServerWhichStaysInUse() throws Exception {
    useTiny();
    run("run_command", "command", "mkfifo hanging");
    Future<Tool.Output> running = start(prepare("mcp__my_tiny__hang"));
    assertThat(Files.readString(root.resolve("hanging"))).isEqualTo("yes");
    abort.raise();
    assertThatThrownBy(running::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    abort = new AbortSignal();
    assertThat(run("mcp__my_tiny__cancelled")).isEqualTo("1");
  }

  @Test
  void aServerThatDiesFailsItsCallAtOnceAndIsStartedForTheNextCall() throws Exception {
    useTiny();
    assertThatThrownBy(() -> run("mcp__my_tiny__die"))
        .hasMessageContainingAll("my tiny", "asked to die", "exit status 1");
    assertThat(run("mcp__my_tiny__echo")).isEqualTo("{}");
  }

  @Test
  void deadAndSlowServersAreReportedOnceAndTheTurnGoesOn() throws Exception {
    String closedAddress;
    try (StubServer gone = new StubServer()) {
      closedAddress = gone.url();
    }
    use(
        stdio("slow", List.of("sh", "-c", "echo $$ > pid; trap '' TERM; exec sleep 600")),
        stdio("missing", List.of("no-such-program")),
        new McpServer.Http("down", closedAddress + "/mcp", List.of()),
        new McpServer.Sse("old", closedAddress, List.of()));
    do {
      assertThat(equip().tools()).hasSize(12);
    } while (notices.stream().filter(notice -> notice.contains("not available")).count() < 3);
    equip();
    assertThat(notices)
        .doesNotHaveDuplicates()
        .anyMatch(notice -> notice.contains("\"slow\" is slow to start"))
        .anyMatch(notice -> notice.matches("(?s).*\"missing\".*no-such-program.*not found.*"))
        .anyMatch(notice -> notice.matches(".*\"down\".*nothing answers.*"))
        .anyMatch(notice -> notice.matches(".*\"old\".*old SSE transport.*"));
    closeToolbox();
    awaitEnd(Files.readString(root.resolve("pid")).strip());
  }

  @Test
  void anHttpServerGetsItsHeadersAndItsWholeAddress() throws Exception {
    try (StubServer server = new StubServer()) {
      server.reply(401, "no");
      use(
          new McpServer.Http(
              "web", server.url() + "/a/mcp?x=1", List.of(new McpServer.Variable("X-Token", "t"))));
      do {
        equip();
      } while (notices.stream().noneMatch(notice -> notice.contains("not available")));
      assertThat(server.received().get(0).target()).isEqualTo("/a/mcp?x=1");
      assertThat(server.received().get(0).headers().getFirst("X-Token")).isEqualTo("t");
      assertThat(notices).last().asString().contains("401");
    }
  }

  @Test
  void aMalformedAnswerFailsItsCallAtOnce() throws Exception {
    useTiny();

    assertThatThrownBy(() -> run("mcp__my_tiny__malformed")).hasMessageContaining("is malformed");
    assertThat(run("mcp__my_tiny__echo")).isEqualTo("{}");
  }

  @Test
  void aServerThatOnlyAsksAndNeverReadsIsDropped() {
    use(stdio("deaf", List.of("yes", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}")));
    do {
      equip();
    } while (notices.stream().noneMatch(notice -> notice.contains("not available")));

    assertThat(notices).last().asString().contains("does not read the answers");
  }
}
