package dev.midturn.tool.sandbox.network;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** What a session's commands find on their loopback, and how the user reaches their servers. */
public interface SandboxNetwork extends AutoCloseable {
  /** The port on 127.0.0.1 at which commands find the proxy. */
  int proxyPort();

  /** Starts what {@link #awaitReady} waits for, which takes memory from then on. */
  default void start() throws IOException {}

  /** Returns once a command that starts now would find the proxy. */
  default void awaitReady() throws IOException {}

  default boolean isAlive() {
    return true;
  }

  /**
   * Lets the user reach the servers that listen now on the ports that are {@code wanted}. Returns
   * the user's port for each.
   */
  Map<Integer, Integer> exposeServers(IntPredicate wanted);

  /**
   * The loopback ports of other programs, which the next command must be kept from.
   *
   * @param idle whether none of the session's commands is running
   */
  default Set<Integer> othersPorts(boolean idle) {
    return Set.of();
  }

  @Override
  void close();
}
