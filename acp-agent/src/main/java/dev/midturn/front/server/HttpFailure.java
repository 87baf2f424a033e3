package dev.midturn.front.server;

import static java.util.Objects.requireNonNull;

/** An error reply. {@code code} is tansr's {@code error.code}, or protocol 1's {@code reason}. */
public final class HttpFailure extends RuntimeException {
  private final int status;
  private final String code;

  public HttpFailure(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  public static HttpFailure invalid(String message) {
    return new HttpFailure(400, "validation_failed", message);
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
