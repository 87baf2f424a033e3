package dev.midturn.tool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.LineReader;
import dev.midturn.tool.process.ProcessGroup;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.process.TerminalOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/** MCP over the pipes of a process from {@link ProcessLauncher}, with one message on each line. */
final class StdioTransport implements McpTransport {
  private static final int QUOTED_ERROR_CHARS = 500;
  private static final int MAX_UNREAD_MESSAGES = 1000;
  private static final Duration GRACE = Duration.ofMillis(700);

  private final ProcessGroup group;
  private final TerminalOutput errors = new TerminalOutput();

  /** Never succeeds. It fails, with the reason, when the server has gone. */
  private final CompletableFuture<Void> alive = new CompletableFuture<>();

  /** A server that has stopped reading must not block the turn. The thread ends when idle. */
  private final ThreadPoolExecutor outbox = Daemons.serial("mcp-out");

  StdioTransport(ProcessGroup group) {
    this.group = group;
  }

  @Override
  public void start(Consumer<JsonElement> receiver) {
    Daemons.start("mcp-in", () -> alive.completeExceptionally(new IOException(read(receiver))));
  }

  @Override
  public CompletableFuture<?> send(JsonObject message) {
    outbox.execute(() -> write(message));
    return alive;
  }

  @Override
  public boolean isLost() {
    return alive.isDone();
  }

  @Override
  public void close() {
    outbox.getQueue().clear();
    outbox.execute(group::release);
    // If the pipe is full, its closing never reaches the watcher.
    Daemons.after(GRACE, group::stop);
  }

  private void write(JsonObject message) {
    try {
      OutputStream out = group.leader().getOutputStream();
      out.write((message + "\n").getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      // The reading thread also finds the server gone, and reports it with its stderr.
    }
  }

  /** Delivers messages for as long as there are any, and then says why there are no more. */
  private String read(Consumer<JsonElement> receiver) {
    Thread errorReader = errors.drain(group.leader().getErrorStream());
    try (InputStream in = group.leader().getInputStream()) {
      LineReader lines = new LineReader(in, MAX_MESSAGE_BYTES);
      for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
        if (line instanceof LineReader.Line.TooLong) {
          return "it sent a message of more than 8 MiB.";
        } else if (outbox.getQueue().size() > MAX_UNREAD_MESSAGES) {
          return "it keeps sending requests, and does not read the answers.";
        } else if (line instanceof LineReader.Line.Text text) {
          // Many servers print a banner or a log line by mistake.
          Json.tryParse(text.text()).ifPresent(receiver);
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
}
