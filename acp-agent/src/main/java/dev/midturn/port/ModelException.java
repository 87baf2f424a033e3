package dev.midturn.port;

import static java.util.Objects.requireNonNull;

/** A model gave no complete response. The message tells the user what to fix and holds no key. */
public final class ModelException extends Exception {
  public enum Kind {
    /** The request does not fit the context window, so a shorter one may succeed. */
    CONTEXT_OVERFLOW,
    /** No model has been chosen, or the chosen one cannot be used as it is set up. */
    NOT_CONFIGURED,
    /** The server wants a key, or another one. */
    KEY_REFUSED,
    OTHER
  }

  private final Kind kind;

  public ModelException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
