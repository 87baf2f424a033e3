package dev.midturn.tool.sandbox.network;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A small program that runs in the sandbox's private network on Linux. Unix sockets cross that
 * border, so it carries connections out to the proxy and in to the commands' servers. It decides
 * nothing, and ends when its input does.
 */
public final class Bridge {
  /** Where commands find the proxy. It lies above the ports that Linux hands out by itself. */
  static final int PROXY_PORT = 61080;

  static final String READY = "ready";

  private Bridge() {}

  /** Takes the folder that holds both sockets. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    try (Listener outward = Listener.on(Loopback.ipv4(PROXY_PORT), client -> out(client, folder));
        Listener inward = Listener.on(inwardSocket(folder), Bridge::in)) {
      System.out.println(READY);
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  /** The command line that runs it on this Java. */
  static List<String> commandLine(Path folder) {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(
        List.of("-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    Module module = Bridge.class.getModule();
    if (module.isNamed()) {
      line.addAll(List.of("-m", module.getName() + "/" + Bridge.class.getName()));
    } else {
      String code = Bridge.class.getProtectionDomain().getCodeSource().getLocation().toString();
      line.addAll(List.of("-cp", Path.of(URI.create(code)).toString(), Bridge.class.getName()));
    }
    line.add(folder.toString());
    return line;
  }

  static UnixDomainSocketAddress proxySocket(Path folder) {
    return UnixDomainSocketAddress.of(folder.resolve("out"));
  }

  /** Connects from outside to {@code server} in the sandbox. */
  static Connection connect(Path folder, InetSocketAddress server) throws IOException {
    Connection bridge = Connection.to(inwardSocket(folder));
    DataOutputStream out = new DataOutputStream(bridge.out());
    byte[] address = server.getAddress().getAddress();
    out.writeByte(address.length);
    out.write(address);
    out.writeInt(server.getPort());
    return bridge;
  }

  private static UnixDomainSocketAddress inwardSocket(Path folder) {
    return UnixDomainSocketAddress.of(folder.resolve("in"));
  }

  private static void out(Connection client, Path folder) throws IOException {
    try (Connection proxy = Connection.to(proxySocket(folder))) {
      client.relayTo(proxy);
    }
  }

  private static void in(Connection client) throws IOException {
    DataInputStream in = new DataInputStream(client.in());
    InetAddress address = InetAddress.getByAddress(in.readNBytes(in.readUnsignedByte()));
    try (Connection server = Connection.to(new InetSocketAddress(address, in.readInt()))) {
      client.relayTo(server);
    }
  }
}
