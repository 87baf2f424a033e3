package dev.midturn.tool.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Linux. Commands share a network that has only a loopback. A {@link Bridge} in there leads out to
 * the proxy, and each of their servers gets a listener on the machine's own loopback.
 */
public final class PrivateNetwork implements SandboxNetwork {
  private static final int MAX_SERVERS = 64;
  private static final String LISTENING = "0A";

  private final Path folder;
  private final long pid;
  private final Listener proxy;
  private final List<String> bridgeLine;
  private final ProcessLauncher launcher;
  private volatile @Nullable Process bridge;
  private volatile boolean closed;

  /** By the port inside. A server has one listener for IPv4 and one for IPv6. */
  @GuardedBy("this")
  private final Map<Integer, List<Listener>> forwards = new HashMap<>();

  private volatile Map<Integer, InetSocketAddress> servers = Map.of();

  @GuardedBy("this")
  private boolean ready;

  /**
   * Starts the proxy.
   *
   * @param folder where their sockets go, out of every command's sight
   * @param pid a process in the private network
   * @param enter the start of a command line that runs its rest in that network
   */
  public PrivateNetwork(
      Path folder, long pid, List<String> enter, ProcessLauncher launcher, HostPermissions hosts)
      throws IOException {
    this.folder = folder;
    this.pid = pid;
    this.launcher = launcher;
    bridgeLine = Stream.concat(enter.stream(), Bridge.commandLine(folder).stream()).toList();
    proxy = Listener.on(Bridge.proxySocket(folder), hosts.proxy());
  }

  @Override
  public void start() throws IOException {
    var unused = bridge();
  }

  @Override
  public int proxyPort() {
    return Bridge.PROXY_PORT;
  }

  @Override
  public boolean isAlive() {
    Process started = bridge;
    return started == null || started.isAlive();
  }

  @Override
  public synchronized void awaitReady() throws IOException {
    String last = "it gave no reason";
    while (!ready) {
      String line = bridge().inputReader(UTF_8).readLine();
      if (line == null) {
        throw new IOException("its proxy failed: " + last);
      }
      last = line.startsWith("\t") ? last : line;
      ready = line.equals(Bridge.READY);
    }
  }

  @Override
  public synchronized Map<Integer, Integer> exposeServers(IntPredicate wanted) {
    servers = listeningServers();
    for (Integer port : List.copyOf(forwards.keySet())) {
      if (!servers.containsKey(port)) {
        requireNonNullElse(forwards.remove(port), List.<Listener>of())
            .forEach(Listener::stopAccepting);
      }
    }
    for (int port : servers.keySet()) {
      if (!forwards.containsKey(port) && forwards.size() < MAX_SERVERS && wanted.test(port)) {
        // Port 0 lets the system choose, which it may have to do twice to suit both protocols.
        for (int outside : List.of(port, 0, 0)) {
          if (!forwards.containsKey(port)) {
            forward(outside, port);
          }
        }
      }
    }
    Map<Integer, Integer> exposed = new TreeMap<>();
    forwards.forEach((port, listeners) -> exposed.put(port, listeners.get(0).port()));
    return exposed;
  }

  @Override
  public void close() {
    closed = true;
    Process started = bridge;
    if (started != null) {
      started.destroy();
    }
    proxy.close();
    synchronized (this) {
      forwards.values().forEach(listeners -> listeners.forEach(Listener::close));
      forwards.clear();
    }
  }

  private synchronized Process bridge() throws IOException {
    Process started = bridge;
    if (started == null) {
      started = launcher.helper(bridgeLine);
      bridge = started;
    }
    if (closed) {
      started.destroy();
    }
    return started;
  }

  /** A port counts as taken if either address has it, because "localhost" may mean either. */
  @GuardedBy("this")
  private void forward(int outside, int inside) {
    Listener.Handler handler =
        client -> {
          InetSocketAddress address = servers.get(inside);
          if (address != null) {
            try (Connection server = Bridge.connect(folder, address)) {
              client.relayTo(server);
            }
          }
        };
    List<Listener> listeners = new ArrayList<>();
    try {
      listeners.add(Listener.on(Loopback.ipv4(outside), handler));
      InetSocketAddress ipv6 = Loopback.ipv6(listeners.get(0).port());
      if (NetworkInterface.getByInetAddress(ipv6.getAddress()) != null) {
        listeners.add(Listener.on(ipv6, handler));
      }
      forwards.put(inside, listeners);
    } catch (IOException taken) {
      listeners.forEach(Listener::close);
    }
  }

  /** Reads the tables that proc_net(5) describes. */
  private Map<Integer, InetSocketAddress> listeningServers() {
    Map<Integer, InetSocketAddress> found = new TreeMap<>();
    for (String table : List.of("tcp", "tcp6")) {
      try {
        for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/net", table))) {
          String[] fields = line.strip().split("[ :]+", 7);
          if (fields[5].equals(LISTENING)) {
            int port = Integer.parseInt(fields[2], 16);
            found.putIfAbsent(port, new InetSocketAddress(address(fields[1]), port));
          }
        }
      } catch (IOException e) {
        // The kernel has no IPv6, or the sandbox has ended.
      }
    }
    found.remove(Bridge.PROXY_PORT);
    return found;
  }

  /** The kernel prints an address as words in the processor's byte order. */
  private static InetAddress address(String hex) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < hex.length(); i += 8) {
      bytes.putInt(Integer.parseUnsignedInt(hex, i, i + 8, 16));
    }
    InetAddress address = InetAddress.getByAddress(bytes.array());
    return address.isAnyLocalAddress()
        ? (hex.length() == 8 ? Loopback.ipv4(0) : Loopback.ipv6(0)).getAddress()
        : address;
  }
}
