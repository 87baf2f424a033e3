package dev.midturn.tool.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * macOS. Commands use the machine's own loopback, so the user reaches their servers as they are.
 * What listens while no command runs belongs to somebody else, and is closed to commands.
 */
public final class SharedLoopback implements SandboxNetwork {
  /** BSD's netstat puts a dot between an address and its port. */
  private static final Pattern LISTENING =
      Pattern.compile("(?m)^tcp\\S*\\s+\\d+\\s+\\d+\\s+\\S+\\.(\\d+)\\s+\\S+\\s+LISTEN");

  private final ProcessLauncher launcher;
  private final Listener proxy;
  private volatile Set<Integer> others = Set.of();

  public SharedLoopback(ProcessLauncher launcher, HostPermissions hosts) throws IOException {
    this.launcher = launcher;
    this.proxy = Listener.on(Loopback.ipv4(0), hosts.proxy());
  }

  @Override
  public int proxyPort() {
    return proxy.port();
  }

  @Override
  public Map<Integer, Integer> exposeServers(IntPredicate wanted) {
    Map<Integer, Integer> exposed = new TreeMap<>();
    for (int port : listeningPorts()) {
      if (!others.contains(port) && wanted.test(port)) {
        exposed.put(port, port);
      }
    }
    return exposed;
  }

  @Override
  public Set<Integer> othersPorts(boolean idle) {
    if (idle) {
      others = listeningPorts();
    }
    return others;
  }

  @Override
  public void close() {
    proxy.close();
  }

  private Set<Integer> listeningPorts() {
    try (InputStream table =
        launcher.helper(List.of("/usr/sbin/netstat", "-an", "-p", "tcp")).getInputStream()) {
      return LISTENING
          .matcher(new String(table.readAllBytes(), UTF_8))
          .results()
          .map(line -> Integer.valueOf(line.group(1)))
          .filter(port -> port != proxyPort())
          .collect(toSet());
    } catch (IOException e) {
      return others;
    }
  }
}
