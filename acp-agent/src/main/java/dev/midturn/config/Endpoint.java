package dev.midturn.config;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model server, and what may be sent to it.
 *
 * @param proxy the proxy that the environment names for it
 */
public record Endpoint(
    Provider provider,
    Api api,
    URI url,
    ApiKey key,
    List<Header> headers,
    @Nullable Value proxy,
    Duration idleTimeout) {
  /** Whether the address is {@code owner}'s, or the model has its prefix, as behind a gateway. */
  public boolean isOf(Provider owner) {
    return provider == owner || Provider.at(url) == owner;
  }

  public Endpoint withKey(ApiKey other) {
    return new Endpoint(provider, api, url, other, headers, proxy, idleTimeout);
  }

  /** The address without its query, where some gateways take a secret. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
  }
}
