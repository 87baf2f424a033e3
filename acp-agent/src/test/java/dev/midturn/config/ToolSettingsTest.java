package dev.midturn.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.protocol.content.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolSettingsTest {
  @TempDir Path home;

  @Test
  void mcpServersStandBesideModels() throws IOException {
    Settings settings =
        load(
            """
            [mcp files]
            command = "/opt/my tools/serve" --root "a b"
            env = A=1
            env = B = "two words"
            [ollama/m]
            [MCP.docs]
            url = https://docs.example/mcp/
            header = Authorization: Bearer x
            """);

    assertThat(settings.modelNames()).containsExactly("ollama/m");
    McpServer.Stdio files = (McpServer.Stdio) settings.mcpServers().get(0);
    assertThat(files.args()).last().asString().endsWith("; \"/opt/my tools/serve\" --root \"a b\"");
    assertThat(files.env())
        .containsExactly(
            new McpServer.Variable("A", "1"), new McpServer.Variable("B", "two words"));
    assertThat(settings.mcpServers().get(1))
        .isEqualTo(
            new McpServer.Http(
                "docs",
                "https://docs.example/mcp/",
                List.of(new McpServer.Variable("Authorization", "Bearer x"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[mcp a]                               | line 1: an MCP server needs either",
        "[mcp a];command = a;url = http://b    | line 1: an MCP server needs either",
        "[mcp a];command = a;approve = all     | line 3: an MCP server has command",
        "[mcp a];command = a;command = b       | line 3: command is set twice",
        "[mcp a];command = a;env = hunter2     | line 3: env must be NAME=VALUE",
        "[mcp a];command = a;[mcp a]           | line 3: that MCP server is described twice",
        "allow-hosts = *                       | line 1: allow-hosts must be host names",
        "sandbox-write = build                 | line 1: sandbox-write must be folders"
      })
  void aMistakeIsNamedWithItsLine(String lines, String error) {
    assertThatThrownBy(() -> load(lines.replace(';', '\n')))
        .hasMessageContaining(error)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void foldersAreTakenAsPeopleWriteThem() throws IOException {
    assertThat(load("sandbox-write = \"~/.m2\", \"$HOME/my cache\":/var/x,").sandboxWrite())
        .containsExactly(home.resolve(".m2"), home.resolve("my cache"), Path.of("/var/x"));
  }

  @Test
  void hostsAreTakenAsPeopleWriteThem() throws IOException {
    assertThat(
            load("allow-hosts = \"A.example\", https://b.example:8443/x/ *.c.example.,private:[fd00::1],")
                .allowHosts())
        .containsExactly("a.example", "b.example", "*.c.example", "private:fd00::1");
  }

  private Settings load(String config) throws IOException {
    Files.writeString(home.resolve("config"), config);
    return Settings.load(
        Map.of(), Map.of("MIDTURN_HOME", home.toString(), "HOME", home.toString()));
  }
}
