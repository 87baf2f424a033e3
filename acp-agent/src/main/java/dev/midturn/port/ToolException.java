package dev.midturn.port;

import static java.util.Objects.requireNonNull;

/** A call could not be done. The message goes to the model, and says how to do better. */
public final class ToolException extends Exception {
  public ToolException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
