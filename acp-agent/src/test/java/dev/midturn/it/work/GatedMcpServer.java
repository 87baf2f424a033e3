package dev.midturn.it.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Node;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;

/**
 * An MCP server on stdio whose one tool, {@code slow}, runs the shell command it was started with.
 */
final class GatedMcpServer {
  private GatedMcpServer() {}

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(Node::parse)
        .filter(message -> message.get("id").exists())
        .forEach(
            request ->
                System.out.println(
                    Node.object(
                        "jsonrpc",
                        "2.0",
                        "id",
                        request.get("id"),
                        "result",
                        answer(request, arguments[0]))));
  }

  private static Node answer(Node request, String command) {
    return switch (request.get("method").text()) {
      case "initialize" ->
          Node.object("protocolVersion", request.get("params", "protocolVersion"))
              .with("capabilities", Node.object("tools", Node.object()))
              .with("serverInfo", Node.object("name", "gated", "version", "1"));
      case "tools/list" ->
          Node.object(
              "tools",
              List.of(Node.object("name", "slow", "inputSchema", Node.object("type", "object"))));
      case "tools/call" -> {
        try (Child shell = Child.start(new ProcessBuilder("sh", "-c", command))) {
          shell.awaitEnd();
          yield Node.object("content", Blocks.text(shell.output()));
        }
      }
      default -> Node.object();
    };
  }
}
