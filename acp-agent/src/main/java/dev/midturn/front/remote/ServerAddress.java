package dev.midturn.front.remote;

import dev.midturn.front.shared.zcoder.Zcoder;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Set;

/** Where a server is: the base of its HTTP routes, or its WebSocket endpoint. */
public record ServerAddress(URI uri) {
  private static final Set<String> SCHEMES = Set.of("http", "https", "ws", "wss");

  /**
   * Reads {@code HOST[:PORT]} or a URL. Without a port, a bare host gets protocol 1's and a URL its
   * scheme's.
   *
   * @throws IllegalArgumentException if it is neither; the message does not repeat a password
   */
  public static ServerAddress parse(String text) {
    boolean bare = !text.contains("://");
    try {
      URI given = new URI(bare ? "http://" + text.strip() : text.strip());
      String scheme = String.valueOf(given.getScheme()).toLowerCase(Locale.ROOT);
      if (!SCHEMES.contains(scheme)
          || given.getHost() == null
          || given.getPort() > 65_535
          || given.getUserInfo() != null
          || given.getQuery() != null) {
        throw new URISyntaxException(text, "not a target");
      }
      String path = given.getPath().replaceFirst("/+$", "");
      if (!scheme.startsWith("ws")) {
        path = path.replaceFirst("/v1$", "");
      } else if (path.isEmpty()) {
        path = "/acp";
      }
      int port = bare && given.getPort() < 0 ? Zcoder.DEFAULT_PORT : given.getPort();
      return new ServerAddress(new URI(scheme, null, given.getHost(), port, path, null, null));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "--connect takes HOST[:PORT], or an http://, https://, ws:// or wss:// address with no user name or query",
          e);
    }
  }

  /** Where a midturn server at this address serves ACP. */
  ServerAddress webSocket() {
    return isWebSocket() ? this : parse(toString().replaceFirst("^http", "ws") + "/acp");
  }

  boolean isWebSocket() {
    return uri.getScheme().startsWith("ws");
  }

  public boolean isEncrypted() {
    return uri.getScheme().equals("https") || uri.getScheme().equals("wss");
  }

  @Override
  public String toString() {
    return uri.toString();
  }
}
