package dev.midturn.config;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A model server, and the key that may be sent to it. */
public record Endpoint(Provider provider, URI url, @Nullable String key, Duration idleTimeout) {
  /** The address without its query, where some gateways take a secret. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
  }
}
