package dev.midturn.config;

import static java.util.Objects.requireNonNull;

/** A setting cannot be used. The message names it and where it came from, and holds no key. */
public final class ConfigException extends RuntimeException {
  public ConfigException(String message) {
    super(message);
  }

  /** For a file or an address in a setting, which {@code cause} names. */
  public ConfigException(Exception cause) {
    super(cause.getMessage(), cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
