package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Against npm's {@code @modelcontextprotocol/server}, set to speak only the 2026-07-28 revision.
 */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+", disabledReason = "needs -Pnode")
class StatelessServerTest extends ToolFixture {
  private final String script =
      Path.of(System.getProperty("midturn.node", ""), "stateless-mcp.mjs").toString();

  @Test
  void overStdio() throws Exception {
    connect(new McpServer.Stdio("new", "node", List.of(script), List.of()));
    exercise();
  }

  @Test
  void overHttp() throws Exception {
    Process server = new ProcessBuilder("node", script, "http").start();
    try {
      String port = server.inputReader(UTF_8).readLine();
      connect(new McpServer.Http("new", "http://127.0.0.1:" + port + "/mcp", List.of()));
      exercise();
      server.destroyForcibly().waitFor();
      assertThatThrownBy(() -> run("mcp__new__counts")).hasMessageContaining("\"new\" failed");
    } finally {
      server.destroyForcibly();
    }
  }

  private void exercise() throws Exception {
    assertThat(equip().systemPrompt()).contains("Echo twice.");
    for (String region : List.of("west", " é\n😀", "", "=?base64?x?=")) {
      assertThat(run("mcp__new__echo", "region", region))
          .isEqualTo(region.isEmpty() ? "[No output.]" : region);
    }
    assertThat(run("mcp__new__rounds")).isEqualTo("second round");

    Future<Tool.Output> hanging = start(prepare("mcp__new__hang"));
    AbortSignal ofHanging = abort;
    abort = new AbortSignal();
    awaitCounts("1 started, 0 cancelled");
    ofHanging.raise();
    assertThatThrownBy(hanging::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    awaitCounts("1 started, 1 cancelled");
  }

  private void awaitCounts(String counts) throws Exception {
    while (!run("mcp__new__counts").equals(counts)) {
      Thread.sleep(10);
    }
  }
}
