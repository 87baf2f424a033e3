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

/** Against npm's {@code @modelcontextprotocol/server-everything}. */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+", disabledReason = "needs -Pnode")
class ReferenceMcpServerTest extends ToolFixture {
  private final Path node = Path.of(System.getProperty("midturn.node", ""));
  private final String script =
      node.resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js").toString();

  @Test
  void overStdio() throws Exception {
    env.put("ANTHROPIC_API_KEY", "secret-value");
    connect(new McpServer.Stdio("all", "node", List.of(script, "stdio"), List.of()));
    assertThat(run("mcp__all__get-env")).contains("PATH").doesNotContain("secret-value");
    exercise();
  }

  @Test
  void overStreamableHttp() throws Exception {
    Process server =
        new ProcessBuilder(
                "node",
                "--import",
                node.resolve("loopback.mjs").toString(),
                script,
                "streamableHttp")
            .redirectErrorStream(true)
            .start();
    try {
      String port =
          server
              .inputReader(UTF_8)
              .lines()
              .filter(line -> line.startsWith("port "))
              .findFirst()
              .orElseThrow()
              .substring(5);
      connect(new McpServer.Http("all", "http://127.0.0.1:" + port + "/mcp", List.of()));
      exercise();
      server.destroyForcibly().waitFor();
      assertThatThrownBy(() -> run("mcp__all__echo", "message", "x"))
          .hasMessageContaining("MCP server \"all\" failed");
    } finally {
      server.destroyForcibly();
    }
  }

  private void exercise() throws Exception {
    assertThat(run("mcp__all__echo", "message", "é😀")).isEqualTo("Echo: é😀");
    assertThat(run("mcp__all__get-sum", "a", 2, "b", 3)).contains("is 5");
    assertThat(prepare("mcp__all__get-tiny-image").run(context).images()).hasSize(1);
    assertThat(run("mcp__all__get-structured-content", "location", "Chicago"))
        .containsOnlyOnce("humidity");
    assertThat(run("mcp__all__get-resource-links")).contains("resource_link", "description");
    assertThat(equip().systemPrompt()).contains("MCP server \"all\", in its own words");
    assertThat(prepare("mcp__all__get-sum", "a", "two").run(context).failed()).isTrue();

    Future<Tool.Output> slow =
        start(prepare("mcp__all__trigger-long-running-operation", "duration", 600));
    abort.raise();
    assertThatThrownBy(slow::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    abort = new AbortSignal();
    assertThat(run("mcp__all__echo", "message", "still here")).isEqualTo("Echo: still here");
  }
}
