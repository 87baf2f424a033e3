package dev.midturn.tool.sandbox.network;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HexFormat;

/** How close to home an address is. */
enum AddressKind {
  PUBLIC,
  /** On a private network, or one of this machine's own. */
  PRIVATE,
  /** Loopback, link-local and the like, where services trust whoever can reach them. */
  FORBIDDEN;

  /** IPv6 prefixes under which the last four bytes are an IPv4 address: compatible, and NAT64. */
  private static final String WRAPS_IPV4 = "(?:00000000|0064ff9b)0{16}.*";

  static AddressKind of(InetAddress address) throws SocketException, UnknownHostException {
    byte[] bytes = address.getAddress();
    if (address.isAnyLocalAddress()
        || address.isLoopbackAddress()
        || address.isLinkLocalAddress()
        || address.isMulticastAddress()) {
      return FORBIDDEN;
    } else if (address instanceof Inet6Address) {
      if (HexFormat.of().formatHex(bytes).matches(WRAPS_IPV4)) {
        return of(InetAddress.getByAddress(Arrays.copyOfRange(bytes, 12, 16)));
      } else if ((bytes[0] & 0xfe) == 0xfc) {
        return PRIVATE; // Unique local addresses, fc00::/7.
      }
    } else if (bytes[0] == 0) {
      return FORBIDDEN;
    } else if (bytes[0] == 100 && (bytes[1] & 0xc0) == 64) {
      return PRIVATE; // 100.64.0.0/10, which VPNs use.
    }
    return address.isSiteLocalAddress() || NetworkInterface.getByInetAddress(address) != null
        ? PRIVATE
        : PUBLIC;
  }
}
