package dev.midturn.config;

import org.jspecify.annotations.Nullable;

/**
 * The user's settings for one model. A null value is taken from its server or the catalogue.
 *
 * @param id the name that its server knows it by
 */
public record ModelSettings(
    String id, Endpoint endpoint, @Nullable Integer contextWindow, @Nullable Prices prices) {
  /** {@code PROVIDER/NAME}. */
  public String name() {
    return endpoint.provider().prefix() + id;
  }
}
