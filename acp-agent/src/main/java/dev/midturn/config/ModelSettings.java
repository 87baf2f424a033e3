package dev.midturn.config;

import org.jspecify.annotations.Nullable;

/**
 * Everything that is known about one model.
 *
 * @param id the name that its server knows it by
 */
public record ModelSettings(
    String id, Endpoint endpoint, int contextWindow, @Nullable Prices prices) {
  /** {@code PROVIDER/NAME}. */
  public String name() {
    return endpoint.provider().prefix() + id;
  }
}
