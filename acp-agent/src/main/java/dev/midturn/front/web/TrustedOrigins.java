package dev.midturn.front.web;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other web sites out: those that call the server from their own origin, and those that point
 * a name of theirs at its address (DNS rebinding).
 *
 * @param listensOn the name or address that the server was told to listen on
 * @param publicUrl where a tunnel or a proxy offers the page: a scheme, a host and perhaps a port
 */
public record TrustedOrigins(String listensOn, @Nullable URI publicUrl) {
  /** No name server has a say in where these lead. */
  private static final Pattern NEEDS_NO_DNS =
      Pattern.compile("localhost|\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");

  private static final Pattern PORT = Pattern.compile(":\\d+$");

  /** Any port will do, since {@code ssh -L} may change it. */
  boolean allowsHost(@Nullable String header) {
    if (header == null) {
      return false;
    }
    String name = PORT.matcher(header).replaceFirst("").toLowerCase(Locale.ROOT);
    return NEEDS_NO_DNS.matcher(name).matches()
        || name.equalsIgnoreCase(listensOn)
        || (publicUrl != null && name.equalsIgnoreCase(publicUrl.getHost()));
  }

  /**
   * The origin must be the address that was asked for, port included. A proxy may have replaced
   * that address, so the public one passes too. A request with no origin came from no other site's
   * script.
   */
  boolean allowsOrigin(@Nullable String header, String host) {
    return header == null
        || header.equalsIgnoreCase("http://" + host)
        || header.equalsIgnoreCase("https://" + host)
        || (publicUrl != null && header.equalsIgnoreCase(publicUrl.toString()));
  }
}
