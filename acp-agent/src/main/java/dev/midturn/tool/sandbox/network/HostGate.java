package dev.midturn.tool.sandbox.network;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Decides which addresses a host name may lead to. A name is looked up only once it is allowed,
 * because a lookup alone carries data out. The proxy connects to the very addresses that were
 * checked here, so a second lookup cannot give another.
 */
record HostGate(Permissions permissions, Resolver resolver) {
  /** What the user allows. It may ask them, and wait. */
  @FunctionalInterface
  interface Permissions {
    /** Returns if commands may reach {@code host}, on a private network if that is said. */
    void require(String host, boolean onPrivateNetwork) throws Refusal;
  }

  @FunctionalInterface
  interface Resolver {
    InetAddress[] lookUp(String host) throws UnknownHostException;
  }

  private static final Pattern LITERAL = Pattern.compile("[\\d.]+|.*:.*");
  private static final Pattern LOOPBACK_NAME = Pattern.compile("(?:.*\\.)?localhost");

  /** The first question can say "private" for these, which spares the user a second one. */
  private static final Pattern PRIVATE_NAME =
      Pattern.compile("[^.]+|.*\\.(?:local|internal|intranet|lan|corp|home|home\\.arpa)");

  /** The addresses to try; none if the name is unknown here, as it may be behind a proxy. */
  List<InetAddress> admit(String host) throws Refusal, IOException {
    if (!LITERAL.matcher(host).matches()) {
      requireName(host);
    }
    Map<AddressKind, List<InetAddress>> found = new EnumMap<>(AddressKind.class);
    try {
      for (InetAddress address : resolver.lookUp(host)) {
        found.computeIfAbsent(AddressKind.of(address), kind -> new ArrayList<>()).add(address);
      }
    } catch (UnknownHostException e) {
      permissions.require(host, false);
      return List.of();
    }
    for (AddressKind kind : List.of(AddressKind.PUBLIC, AddressKind.PRIVATE)) {
      List<InetAddress> addresses = found.get(kind);
      if (addresses != null) {
        permissions.require(host, kind == AddressKind.PRIVATE);
        return addresses;
      }
    }
    throw forbidden(host);
  }

  /** Does as much of {@link #admit} as needs no lookup on the network. */
  void askAhead(String host) throws Refusal, IOException {
    if (LITERAL.matcher(host).matches()) {
      var unused = admit(host);
    } else {
      requireName(host);
    }
  }

  private void requireName(String host) throws Refusal {
    if (LOOPBACK_NAME.matcher(host).matches()) {
      throw forbidden(host);
    }
    permissions.require(host, PRIVATE_NAME.matcher(host).matches());
  }

  /** Whether {@code host} itself shows where it is, as an address or a private name does. */
  static boolean isPlainlyLocal(String host) {
    return LITERAL.matcher(host).matches() || PRIVATE_NAME.matcher(host).matches();
  }

  private static Refusal forbidden(String host) {
    return new Refusal(403, host + " is a loopback or link-local address, which is never allowed");
  }
}
