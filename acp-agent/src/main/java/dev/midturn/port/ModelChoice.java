package dev.midturn.port;

import org.jspecify.annotations.Nullable;

/**
 * A model, and where it is asked. A session stores it, so that its conversation never goes to
 * another server unnoticed.
 *
 * @param address null if the model needs no server, or none is known for it
 * @param api how that server is spoken to
 */
public record ModelChoice(String name, @Nullable String address, @Nullable String api) {
  public static ModelChoice named(String name) {
    return new ModelChoice(name, null, null);
  }

  /** Without the address's query, where some gateways take a secret. */
  @Override
  public String toString() {
    return address == null ? name : name + " at " + address.split("\\?", 2)[0];
  }
}
