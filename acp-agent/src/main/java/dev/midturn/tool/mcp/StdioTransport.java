package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.rpc.LineReader;
import dev.midturn.tool.process.ProcessGroup;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.process.TerminalOutput;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * MCP over the pipes of a process from {@link ProcessLauncher}. The SDK's own stdio transport
 * starts the process itself, outside any group, and stops reading at the first line that is not
 * JSON.
 */
final class StdioTransport implements McpClientTransport {
  private static final int QUOTED_ERROR_CHARS = 500;
  private static final int MAX_UNREAD_MESSAGES = 1000;

  record Envelope(@Nullable String id, @Nullable String method) {}

  private final ProcessGroup group;
  private final Process process;
  private final McpJsonMapper mapper;
  private final Consumer<IOException> onLoss;
  private final TerminalOutput errors = new TerminalOutput();
  private final Thread errorReader;

  /** A server that has stopped reading must not block the turn. The thread ends when idle. */
  private final ThreadPoolExecutor outbox = Daemons.serial("mcp-out");

  StdioTransport(ProcessGroup group, McpJsonMapper mapper, Consumer<IOException> onLoss) {
    this.group = group;
    this.process = group.leader();
    this.mapper = mapper;
    this.onLoss = onLoss;
    this.errorReader = errors.drain(process.getErrorStream());
  }

  @Override
  public Mono<Void> connect(
      Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>> handler) {
    Consumer<McpSchema.JSONRPCMessage> deliver =
        message -> handler.apply(Mono.just(message)).subscribe();
    Runnable listen = () -> onLoss.accept(new IOException(read(deliver)));
    return Mono.fromRunnable(() -> Daemons.start("mcp-in", listen));
  }

  @Override
  public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
    return Mono.fromRunnable(() -> outbox.execute(() -> write(message)));
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(
        () -> {
          outbox.getQueue().clear();
          outbox.execute(group::release);
          // If the pipe is full, its closing never reaches the watcher.
          CompletableFuture.delayedExecutor(700, TimeUnit.MILLISECONDS).execute(group::stop);
        });
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  private void write(McpSchema.JSONRPCMessage message) {
    try {
      process.getOutputStream().write((mapper.writeValueAsString(message) + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // The reading thread also finds the server gone, and reports it with its stderr.
    }
  }

  /** Delivers messages for as long as there are any, and then says why there are no more. */
  private String read(Consumer<McpSchema.JSONRPCMessage> deliver) {
    try (InputStream in = process.getInputStream()) {
      LineReader lines = new LineReader(in, McpConnection.MAX_MESSAGE_BYTES);
      for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
        if (line instanceof LineReader.Line.TooLong) {
          return "it sent a message of more than 8 MiB.";
        }
        if (outbox.getQueue().size() > MAX_UNREAD_MESSAGES) {
          return "it keeps sending requests, and does not read the answers.";
        }
        if (line instanceof LineReader.Line.Text text) {
          parse(text.text()).ifPresent(deliver);
        }
      }
      errorReader.join(500);
    } catch (IOException e) {
      return "its output cannot be read: " + e.getMessage();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "it has stopped: " + Excerpt.ends(errors.text().strip(), QUOTED_ERROR_CHARS);
  }

  /** Nothing for a banner or a log line, which many servers print by mistake. */
  private Optional<McpSchema.JSONRPCMessage> parse(String line) {
    try {
      return Optional.of(McpSchema.deserializeJsonRpcMessage(mapper, line));
    } catch (IOException | RuntimeException e) {
      return failureFor(line);
    }
  }

  /** Fails the call that a malformed answer was meant for, which would otherwise wait for it. */
  private static Optional<McpSchema.JSONRPCMessage> failureFor(String line) {
    try {
      Envelope envelope = Json.read(line, Envelope.class);
      if (envelope.id() == null || envelope.method() != null) {
        return Optional.empty();
      }
      String message = "its answer is malformed: " + Excerpt.abbreviate(line, QUOTED_ERROR_CHARS);
      return Optional.of(
          McpSchema.JSONRPCResponse.error(
              envelope.id(),
              new McpSchema.JSONRPCResponse.JSONRPCError(
                  McpSchema.ErrorCodes.INTERNAL_ERROR, message, null)));
    } catch (JsonException e) {
      return Optional.empty();
    }
  }
}
