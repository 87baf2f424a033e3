package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import dev.midturn.protocol.json.Json;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stdio MCP server with one tool for each way of behaving. */
public final class TinyMcpServer {
  record Frame(@Nullable JsonElement id, String method, @Nullable Params params) {}

  record Params(
      @Nullable String protocolVersion, @Nullable String name, @Nullable JsonElement arguments) {}

  private TinyMcpServer() {}

  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    out.println("A banner, which is not JSON");
    int cancelled = 0;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Frame frame = Json.read(line, Frame.class);
      cancelled += frame.method().equals("notifications/cancelled") ? 1 : 0;
      Object result =
          switch (frame.method()) {
            case "initialize" ->
                Map.of(
                    "protocolVersion",
                    frame.params().protocolVersion(),
                    "capabilities",
                    Map.of("tools", Map.of()),
                    "serverInfo",
                    Map.of("name", "tiny", "version", "1"));
            case "tools/list" ->
                Map.of(
                    "tools",
                    Stream.of(
                            "echo",
                            "env",
                            "pid",
                            "flood",
                            "fail",
                            "hang",
                            "malformed",
                            "cancelled",
                            "die",
                            "a.b",
                            "a/b")
                        .map(name -> Map.of("name", name, "inputSchema", Map.of("type", "object")))
                        .toList());
            case "tools/call" -> call(frame.params(), cancelled);
            default -> null;
          };
      if (frame.method().equals("tools/call") && frame.params().name().equals("malformed")) {
        out.println(Json.write(Map.of("jsonrpc", "2.0", "id", frame.id())));
      } else if (result != null) {
        out.println(Json.write(Map.of("jsonrpc", "2.0", "id", frame.id(), "result", result)));
      }
    }
  }

  private static Object call(Params params, int cancelled) throws IOException {
    if (params.name().equals("hang")) {
      Files.writeString(Path.of("hanging"), "yes");
      return null;
    }
    Object text =
        switch (params.name()) {
          case "echo" -> params.arguments();
          case "env" -> System.getenv();
          case "pid" -> ProcessHandle.current().pid();
          case "flood" -> "x".repeat(1_000_000);
          case "cancelled" -> cancelled;
          case "die" -> throw new IllegalStateException("asked to die");
          default -> params.name();
        };
    return Map.of(
        "isError",
        params.name().equals("fail"),
        "content",
        List.of(Map.of("type", "text", "text", text.toString())));
  }
}
