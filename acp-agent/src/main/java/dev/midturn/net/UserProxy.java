package dev.midturn.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The proxy that a variable such as {@code HTTPS_PROXY} names.
 *
 * @param login the value for {@code Proxy-Authorization}, if the address has a user name
 */
public record UserProxy(String host, int port, boolean socks, @Nullable String login) {
  public static final String FORMS = "http://HOST:PORT or socks5://HOST:PORT";

  /** Empty if {@code typed} has none of the {@link #FORMS}. */
  public static Optional<UserProxy> parse(String typed) {
    return Optional.ofNullable(
            HttpUrl.parse("http://" + typed.replaceFirst("^(http|socks5h?)://", "")))
        .filter(url -> url.encodedPath().equals("/"))
        .map(
            url ->
                new UserProxy(
                    url.host(),
                    url.port(),
                    typed.startsWith("socks"),
                    url.username().isEmpty()
                        ? null
                        : Credentials.basic(url.username(), url.password(), UTF_8)));
  }
}
