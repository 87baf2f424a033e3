package dev.midturn.tool.mcp;

import dev.midturn.config.Value;
import dev.midturn.net.UserProxy;
import dev.midturn.port.ToolException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's proxy, for the JDK's HTTP client, on which the SDK's transport runs. */
record SdkProxy(UserProxy address) {
  static Optional<SdkProxy> of(@Nullable Value variable) throws ToolException {
    if (variable == null) {
      return Optional.empty();
    }
    UserProxy address =
        UserProxy.parse(variable.text())
            .filter(proxy -> !proxy.socks())
            .orElseThrow(
                () ->
                    new ToolException(
                        variable.origin()
                            + " must be http://HOST:PORT for it, or NO_PROXY must name it."));
    if (address.login() != null) {
      // By default the client drops a password from its CONNECT. It reads this when it is first
      // used.
      System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }
    return Optional.of(new SdkProxy(address));
  }

  void route(HttpClient.Builder client) {
    client.proxy(
        ProxySelector.of(InetSocketAddress.createUnresolved(address.host(), address.port())));
  }

  /** An {@code Authenticator} would also take over the server's own 401, which starts a sign-in. */
  void logIn(HttpRequest.Builder request) {
    Optional.ofNullable(address.login())
        .ifPresent(login -> request.setHeader("Proxy-Authorization", login));
  }
}
