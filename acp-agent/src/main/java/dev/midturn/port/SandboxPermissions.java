package dev.midturn.port;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What the user has decided that sandboxed commands may reach: hosts, and local settings. */
public interface SandboxPermissions {
  /** For tools that have no sandbox. */
  SandboxPermissions NONE = new SandboxPermissions() {};

  /** One line of {@code /permissions}. {@code name} is what {@code revoke} takes. */
  record Entry(String name, String description, Revocation revocation) {}

  @FunctionalInterface
  interface Revocation {
    void run() throws IOException;
  }

  /** What "always" covers in the question about {@code host}. */
  static String scopeOf(String host) {
    return "the host " + host + " in this workspace";
  }

  /** The reverse of {@link #scopeOf}. */
  static Optional<String> hostOf(String scope) {
    return Optional.of(scope.replaceFirst("^the host (\\S+) in this workspace$", "$1"))
        .filter(host -> !host.equals(scope));
  }

  default List<Entry> list() {
    return List.of();
  }

  /** Allows a host in this workspace from now on. It is written as in {@code allow-hosts}. */
  default void allowHost(String host) throws IOException {
    throw new IOException("these tools have no sandbox");
  }
}
