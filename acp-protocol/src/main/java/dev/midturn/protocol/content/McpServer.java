package dev.midturn.protocol.content;

import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;

/** An MCP server that the client wants a session to use. */
@Tagged("type")
public sealed interface McpServer {
  String name();

  @Tag(Tag.DEFAULT)
  record Stdio(String name, String command, List<String> args, List<Variable> env)
      implements McpServer {}

  @Tag("http")
  record Http(String name, String url, List<Variable> headers) implements McpServer {}

  @Tag("sse")
  record Sse(String name, String url, List<Variable> headers) implements McpServer {}

  /** An environment variable or a header. */
  record Variable(String name, String value) {}
}
