package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A streamable HTTP MCP server on loopback, whose answers a test sets. */
final class ScriptedHttpServer implements AutoCloseable {
  record Frame(@Nullable JsonElement id, String method) {}

  /** The methods of the requests that it has accepted. */
  final List<String> accepted = new CopyOnWriteArrayList<>();

  /** Its session's id. Changing it makes that session expire. */
  final AtomicInteger session = new AtomicInteger();

  volatile String instructions = "";
  volatile @Nullable String authorization;
  volatile IntFunction<String> page = number -> "{\"tools\":[{\"name\":\"t\"}]}";
  volatile String callAnswer = "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"ok\"}]}";
  volatile int getStatus = 405;
  volatile int callStatus = 200;
  volatile int initializeStatus = 200;
  volatile boolean announcesChange;
  volatile boolean diesInCall;
  volatile boolean answersOnResume;

  /** The session that a client has ended. */
  final CompletableFuture<String> deleted = new CompletableFuture<>();

  private volatile String withheld = "";

  private final HttpServer server;

  ScriptedHttpServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.start();
  }

  McpServer address() {
    return new McpServer.Http(
        "web", "http://127.0.0.1:" + server.getAddress().getPort() + "/mcp", List.of());
  }

  int count(String method) {
    return (int) accepted.stream().filter(method::equals).count();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    if (exchange.getRequestMethod().equals("DELETE")) {
      deleted.complete(exchange.getRequestHeaders().getFirst("Mcp-Session-Id"));
    }
    if ("e1".equals(exchange.getRequestHeaders().getFirst("Last-Event-ID"))) {
      exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      send(exchange, withheld);
      exchange.close();
      return;
    } else if (!exchange.getRequestMethod().equals("POST")) {
      refuse(exchange, getStatus);
      return;
    }
    Frame frame =
        Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8), Frame.class);
    String given = exchange.getRequestHeaders().getFirst("Mcp-Session-Id");
    int status =
        frame.method().equals("initialize")
            ? initializeStatus
            : !session.toString().equals(given)
                ? 404
                : frame.id() == null ? 202 : callStatus(frame);
    if (status != 200) {
      refuse(exchange, status);
      return;
    }
    accepted.add(frame.method());
    authorization = exchange.getRequestHeaders().getFirst("Authorization");
    exchange.getResponseHeaders().add("Mcp-Session-Id", session.toString());
    exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    if (announcesChange || diesInCall) {
      send(exchange, "\"method\":\"notifications/tools/list_changed\"");
    }
    if (diesInCall) {
      initializeStatus = 503;
      session.incrementAndGet();
      throw new IOException("This breaks the connection.");
    }
    withheld = "\"id\":" + frame.id() + "," + answer(frame.method());
    if (answersOnResume) {
      exchange.getResponseBody().write("id: e1\ndata:\n\n".getBytes(UTF_8));
    } else {
      send(exchange, withheld);
    }
    exchange.close();
  }

  private int callStatus(Frame frame) {
    return frame.method().equals("tools/call") ? callStatus : 200;
  }

  private String answer(String method) {
    return switch (method) {
      case "initialize" ->
          "\"result\":{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{\"tools\":{}},"
              + ("\"instructions\":" + Json.write(instructions) + "}");
      case "tools/list" -> "\"result\":" + page.apply(count(method));
      case "tools/call" -> callAnswer;
      default -> "\"result\":{}";
    };
  }

  private static void send(HttpExchange exchange, String fields) throws IOException {
    exchange
        .getResponseBody()
        .write(("data: {\"jsonrpc\":\"2.0\"," + fields + "}\n\n").getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  private static void refuse(HttpExchange exchange, int status) throws IOException {
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }
}
