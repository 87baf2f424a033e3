package dev.midturn.protocol.json;

import org.jspecify.annotations.Nullable;

/** Text that is not JSON, or JSON that does not fit its record. The message is fit for users. */
public final class JsonException extends RuntimeException {
  JsonException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
