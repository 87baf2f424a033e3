package dev.midturn.config;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} say, in either case. */
final class ProxyVariables {
  private ProxyVariables() {}

  /** The proxy for {@code url}, as it was typed; null to connect directly. */
  static @Nullable Value proxyFor(URI url, Map<String, String> env) {
    Value proxy = variable(url.getScheme() + "_proxy", env);
    if (proxy == null) {
      return null;
    }
    String authority = url.getRawAuthority().toLowerCase(Locale.ROOT);
    String host = authority.replaceFirst(":\\d*$", "");
    if (host.matches("(.*\\.)?localhost|127(\\.\\d+){3}|\\[::1]")) {
      return null;
    }
    Value exceptions = variable("no_proxy", env);
    for (String exception :
        exceptions == null
            ? new String[0]
            : exceptions.text().toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      String suffix = "." + exception.replaceFirst("^\\*?\\.", "");
      if (exception.equals("*")
          || ("." + host).endsWith(suffix)
          || ("." + authority).endsWith(suffix)) {
        return null;
      }
    }
    return proxy;
  }

  private static @Nullable Value variable(String name, Map<String, String> env) {
    for (String spelling : List.of(name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))) {
      String text = env.getOrDefault(spelling, "").strip();
      if (!text.isEmpty()) {
        return new Value(text, spelling);
      }
    }
    return null;
  }
}
