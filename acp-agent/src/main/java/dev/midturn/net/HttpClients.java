package dev.midturn.net;

import dev.midturn.config.Value;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Builds the HTTP client for one address. */
public final class HttpClients {
  private static final String PROXY_LOGIN = "Proxy-Authorization";

  private HttpClients() {}

  /** Without a {@code proxy}, Java's own proxy properties hold. */
  public static OkHttpClient.Builder to(URI url, @Nullable Value proxy) throws IOException {
    boolean secure = url.getScheme().equalsIgnoreCase("https");
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            // With only the cleartext spec, OkHttp leaves the trust store unread.
            .connectionSpecs(List.of(secure ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
            .socketFactory(new NoDelaySockets());
    if (secure) {
      TrustedRoots roots = TrustedRoots.ofThisProcess();
      client.sslSocketFactory(roots.context().getSocketFactory(), roots);
    }
    return proxy == null ? client : through(proxy, client);
  }

  private static OkHttpClient.Builder through(Value proxy, OkHttpClient.Builder client)
      throws IOException {
    UserProxy address =
        UserProxy.parse(proxy.text())
            .orElseThrow(() -> new IOException(proxy.origin() + " must be " + UserProxy.FORMS));
    boolean socks = address.socks();
    String login = address.login();
    return client
        .proxy(
            new Proxy(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                socks
                    ? new InetSocketAddress(address.host(), address.port())
                    : InetSocketAddress.createUnresolved(address.host(), address.port())))
        .proxyAuthenticator(
            (route, challenge) -> {
              Request refused = challenge.request();
              return login == null || refused.header(PROXY_LOGIN) != null
                  ? null
                  : refused.newBuilder().header(PROXY_LOGIN, login).build();
            });
  }
}
