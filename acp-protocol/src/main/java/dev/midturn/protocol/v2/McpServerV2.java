package dev.midturn.protocol.v2;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An MCP server that the client wants a session to use. */
@Tagged("type")
public sealed interface McpServerV2 {
  /** The same server with nothing left out. */
  McpServer complete();

  @Tag("stdio")
  record Stdio(
      String name,
      String command,
      @Nullable List<String> args,
      @Nullable List<McpServer.Variable> env)
      implements McpServerV2 {
    @Override
    public McpServer complete() {
      return new McpServer.Stdio(
          name, command, requireNonNullElse(args, List.of()), requireNonNullElse(env, List.of()));
    }
  }

  @Tag("http")
  record Http(String name, String url, @Nullable List<McpServer.Variable> headers)
      implements McpServerV2 {
    @Override
    public McpServer complete() {
      return new McpServer.Http(name, url, requireNonNullElse(headers, List.of()));
    }
  }
}
