package dev.midturn.port;

import org.jspecify.annotations.Nullable;

/**
 * A model and its server. A session stores it, so that its conversation never goes to another
 * server unnoticed.
 *
 * @param address null if the model needs no server, or none is known for it
 * @param api which API that server speaks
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
