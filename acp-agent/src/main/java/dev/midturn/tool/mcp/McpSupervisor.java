package dev.midturn.tool.mcp;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one configured MCP server connected. It connects in the background, and a turn waits for
 * that only briefly.
 */
final class McpSupervisor {
  private static final Duration TURN_TIMEOUT = Duration.ofSeconds(4);
  private static final Duration RETRY_TIMEOUT = Duration.ofMillis(500);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  /** A server that has been greeted, and what it offers. */
  record Ready(McpConnection connection, String instructions, ToolListing listing) {}

  /** One try at getting ready, which turns wait for until {@code deadline}. */
  private record Attempt(CompletableFuture<Ready> outcome, long deadline) {}

  private final ServerSettings server;
  private final ProcessLauncher launcher;
  private final AbortSignal closed = new AbortSignal();

  /** The problems that were already reported, so that each is reported once. */
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private Attempt attempt;

  private volatile @Nullable McpConnection latest;
  private volatile boolean stateless;
  private volatile boolean unavailable;

  McpSupervisor(ServerSettings server, ProcessLauncher launcher) {
    this.server = server;
    this.launcher = launcher;
    this.attempt = start(this::connect, TURN_TIMEOUT);
  }

  String name() {
    return server.written().name();
  }

  /** Starts to reconnect a lost server, or to list tools that have changed. It does not block. */
  synchronized void refresh() {
    if (attempt.outcome().isCompletedExceptionally()) {
      // Retry only once the failure has been reported, or its reason would be lost.
      if (unavailable) {
        attempt = start(this::connect, RETRY_TIMEOUT);
      }
    } else if (attempt.outcome().isDone()) {
      Ready ready = attempt.outcome().join();
      if (ready.connection().isLost()) {
        attempt = start(this::connect, TURN_TIMEOUT);
      } else if (ready.connection().takeToolsChanged() || ready.listing().isStale()) {
        attempt = start(() -> relist(ready), TURN_TIMEOUT);
      }
    }
  }

  /** What the server offers this turn, if it gets ready in time. */
  Optional<Ready> await(Consumer<String> notices, AbortSignal abort) {
    Attempt current = attempt();
    try {
      Ready ready = await(current, current.deadline() - System.nanoTime(), abort);
      unavailable = false;
      if (ready.listing().trouble() != null) {
        tell(ready.listing().trouble(), notices);
      }
      return Optional.of(ready);
    } catch (CompletionException e) {
      if (e.getCause() instanceof ToolException failure) {
        if (!unavailable) {
          notices.accept(quoted() + " is not available: " + failure.getMessage());
        }
        unavailable = true;
      } else if (!unavailable) {
        tell("is slow to start. This turn goes on without its tools.", notices);
      }
      return Optional.empty();
    }
  }

  /** Waits for the first attempt to connect, and returns what the server offers. */
  ToolListing probe() throws ToolException {
    return awaitReady(attempt(), closed).listing();
  }

  /** A call is sent again only if its session had expired, so it never takes effect twice. */
  CallResult call(String tool, String arguments, AbortSignal abort) throws ToolException {
    try {
      try {
        return awaitReady(mendedAttempt(), abort).connection().call(tool, arguments, abort);
      } catch (McpConnection.Expired e) {
        return awaitReady(mendedAttempt(), abort).connection().call(tool, arguments, abort);
      }
    } catch (McpConnection.Expired e) {
      throw new ToolException(quoted() + " failed: it refused the call in a new session too.");
    } catch (ToolException e) {
      throw new ToolException(quoted() + " failed: " + e.getMessage());
    }
  }

  void tell(String trouble, Consumer<String> notices) {
    if (told.add(trouble)) {
      notices.accept(quoted() + " " + trouble);
    }
  }

  void close() {
    closed.raise();
    closeLatest();
  }

  private static Ready awaitReady(Attempt attempt, AbortSignal abort) throws ToolException {
    try {
      return await(attempt, CALL_TIMEOUT.toNanos(), abort);
    } catch (CompletionException e) {
      throw new ToolException(McpConnection.reason(e));
    }
  }

  private synchronized Attempt attempt() {
    return attempt;
  }

  private synchronized Attempt mendedAttempt() {
    CompletableFuture<Ready> last = attempt.outcome();
    if (last.isCompletedExceptionally() || (last.isDone() && last.join().connection().isLost())) {
      attempt = start(this::connect, TURN_TIMEOUT);
    }
    return attempt;
  }

  private Ready connect() throws IOException, ToolException {
    try {
      return open(stateless);
    } catch (ToolException refusal) {
      McpConnection failed = latest;
      if (failed == null || !failed.refusedHandshake()) {
        throw refusal;
      }
      try {
        Ready ready = open(true);
        stateless = true;
        return ready;
      } catch (IOException | ToolException e) {
        throw refusal; // The first refusal is the one that says what is wrong.
      }
    }
  }

  private Ready open(boolean withoutHandshake) throws IOException, ToolException {
    closeLatest();
    closed.check();
    McpConnection connection = new McpConnection(server, launcher, withoutHandshake);
    latest = connection;
    McpMethods.Greeting greeting = connection.greet(closed);
    return new Ready(
        connection,
        requireNonNullElse(greeting.instructions(), ""),
        greeting.capabilities().tools() == null
            ? ToolListing.NONE
            : ToolListing.fetch(connection, closed));
  }

  private Ready relist(Ready ready) throws IOException, ToolException {
    try {
      return new Ready(
          ready.connection(), ready.instructions(), ToolListing.fetch(ready.connection(), closed));
    } catch (McpConnection.Expired e) {
      return connect();
    }
  }

  private Attempt start(Callable<Ready> preparation, Duration timeout) {
    Callable<Ready> attempt =
        () -> {
          try {
            return preparation.call();
          } catch (IOException | ToolException | RuntimeException e) {
            closeLatest();
            throw new ToolException(McpConnection.reason(e));
          }
        };
    return new Attempt(Daemons.call("mcp-connect", attempt), System.nanoTime() + timeout.toNanos());
  }

  private void closeLatest() {
    McpConnection connection = latest;
    if (connection != null) {
      connection.close();
    }
  }

  private String quoted() {
    return "MCP server \"" + name() + "\"";
  }

  private static Ready await(Attempt attempt, long nanos, AbortSignal abort) {
    return abort.await(
        attempt.outcome().copy().orTimeout(Math.max(0, nanos), TimeUnit.NANOSECONDS));
  }
}
