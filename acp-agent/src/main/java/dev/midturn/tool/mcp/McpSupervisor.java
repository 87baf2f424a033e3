package dev.midturn.tool.mcp;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.process.ProcessLauncher;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * One configured MCP server. It connects in the background, and a turn waits for it only briefly.
 */
public final class McpSupervisor {
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  /** One try at connecting. {@code told} holds the troubles that the user has heard of. */
  private record Attempt(
      CompletableFuture<McpConnection> connection, long deadline, Set<String> told) {}

  private final McpServer server;
  private final ProcessLauncher launcher;
  private final AbortSignal closed = new AbortSignal();
  private volatile Attempt attempt;

  public McpSupervisor(McpServer server, ProcessLauncher launcher) {
    this.server = server;
    this.launcher = launcher;
    this.attempt = connect(server, launcher, closed);
  }

  /** A server that once worked gets a new start. One that never did is left alone. */
  public void restartIfLost() {
    CompletableFuture<McpConnection> last = attempt.connection();
    if (last.isDone() && !last.isCompletedExceptionally() && last.join().isLost()) {
      last.join().close();
      attempt = connect(server, launcher, closed);
    }
  }

  /** The server's tools under names that are not in {@code taken}, or none if it is not ready. */
  public List<Tool> tools(Set<String> taken, Consumer<String> notices, AbortSignal abort) {
    Attempt current = attempt;
    long patience = Math.max(0, current.deadline() - System.nanoTime());
    String trouble;
    try {
      return abort
          .await(current.connection().copy().orTimeout(patience, TimeUnit.NANOSECONDS))
          .tools(taken);
    } catch (CompletionException e) {
      trouble =
          e.getCause() instanceof ToolException failure
              ? "is not available: " + failure.getMessage()
              : "is slow to start. This turn goes on without its tools.";
    }
    if (current.told().add(trouble)) {
      notices.accept("MCP server \"" + server.name() + "\" " + trouble);
    }
    return List.of();
  }

  public void close() {
    closed.raise();
  }

  private static Attempt connect(McpServer server, ProcessLauncher launcher, AbortSignal closed) {
    CompletableFuture<McpConnection> connection = new CompletableFuture<>();
    Runnable work =
        () -> {
          try {
            connection.complete(McpConnection.open(server, launcher, closed));
          } catch (ToolException e) {
            connection.completeExceptionally(e);
          } catch (RuntimeException e) {
            connection.completeExceptionally(new ToolException(McpConnection.reason(e)));
          }
        };
    Daemons.start("mcp-connect", work);
    return new Attempt(
        connection, System.nanoTime() + PATIENCE.toNanos(), ConcurrentHashMap.newKeySet());
  }
}
