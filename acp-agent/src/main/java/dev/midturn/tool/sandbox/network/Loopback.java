package dev.midturn.tool.sandbox.network;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Both loopback addresses. The JDK names only the one that its settings prefer. */
final class Loopback {
  private Loopback() {}

  static InetSocketAddress ipv4(int port) throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
  }

  static InetSocketAddress ipv6(int port) throws UnknownHostException {
    byte[] address = new byte[16];
    address[15] = 1;
    return new InetSocketAddress(InetAddress.getByAddress(address), port);
  }
}
