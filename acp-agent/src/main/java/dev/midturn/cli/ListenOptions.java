package dev.midturn.cli;

import dev.midturn.config.ConfigException;
import dev.midturn.front.server.Address;
import dev.midturn.front.web.TrustedOrigins;
import dev.midturn.net.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for the commands that run a server: where it listens, and how browsers reach it. */
final class ListenOptions {
  private static final Pattern ORIGIN =
      Pattern.compile("(https?://(?:[a-z0-9.-]+|\\[[0-9a-f:.]+]))(:\\d{1,5})?/?");

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Default: ${DEFAULT-VALUE}. With 0, any free port.")
  private int port;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The server's certificate chain, as PEM.")
  private @Nullable Path tlsCert;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's private key, as PEM.")
  private @Nullable Path tlsKey;

  @Option(names = "--allow-plaintext", description = "Listen beyond loopback without TLS.")
  private boolean allowPlaintext;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Where browsers reach the page, such as the address of your tunnel.")
  private @Nullable String url;

  ListenOptions(int defaultPort) {
    this.port = defaultPort;
  }

  int port() {
    return port;
  }

  @Nullable Path tlsKey() {
    return tlsKey;
  }

  Address address() {
    if (port < 0 || port > 65_535) {
      throw new ConfigException("--port must be from 0 to 65535");
    }
    try {
      InetAddress address = InetAddress.getByName(host);
      return new Address(address, port, tls(address));
    } catch (UnknownHostException e) {
      throw new ConfigException("--host must be an address or a name of this machine: " + host);
    } catch (IOException e) {
      throw new ConfigException(e);
    }
  }

  TrustedOrigins origins() {
    return new TrustedOrigins(host, url == null ? null : origin(url));
  }

  /** The address that the server listens on, now that it has its port. */
  String localUrl(int boundPort) {
    String shownHost = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    return "%s://%s:%d".formatted(tlsCert == null ? "http" : "https", shownHost, boundPort);
  }

  String pageUrl(int boundPort) {
    return url == null ? localUrl(boundPort) : origin(url).toString();
  }

  /** Spells {@code url} as a browser does in the header {@code Origin}. */
  private static URI origin(String url) {
    Matcher parts = ORIGIN.matcher(url.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new ConfigException(
          "--url must be like https://name.example or https://name.example:8443, with no path: "
              + url);
    }
    String defaultPort = parts.group(1).startsWith("https:") ? ":443" : ":80";
    boolean hasOwnPort = parts.group(2) != null && !parts.group(2).equals(defaultPort);
    return URI.create(parts.group(1) + (hasOwnPort ? parts.group(2) : ""));
  }

  private @Nullable SSLContext tls(InetAddress address) throws IOException {
    if (tlsCert != null && tlsKey != null) {
      return Tls.serving(tlsCert, tlsKey);
    } else if (tlsCert != null || tlsKey != null) {
      throw new ConfigException("TLS needs both --tls-cert and --tls-key");
    } else if (!address.isLoopbackAddress() && !allowPlaintext) {
      throw new ConfigException(
          "On "
              + host
              + " the token and the code would cross the network unencrypted. Pass --tls-cert and --tls-key, or --allow-plaintext on a network that you trust");
    }
    return null;
  }
}
