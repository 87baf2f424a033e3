package dev.midturn.model.http;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt went wrong. {@link Diagnosis} says what that means. */
public final class Failure extends Exception {
  public enum Kind {
    /** The server answered with an error, as a status or as an event. */
    REFUSED,
    UNREACHABLE,
    /** The connection or the stream ended before the response did. */
    CUT_OFF,
    SILENT,
    /** The model wrote something that its own server could not read. */
    GARBLED,
    /** There is no sign-in, or it can no longer be renewed. */
    SIGNED_OUT,
    /** Trying again would give the same: a bad address or certificate, or an unusable response. */
    UNUSABLE
  }

  private final Kind kind;
  private final int status;
  private final @Nullable Duration retryAfter;

  public Failure(Kind kind, String detail) {
    this(kind, detail, 0, null);
  }

  private Failure(Kind kind, String detail, int status, @Nullable Duration retryAfter) {
    super(detail, null, false, false);
    this.kind = kind;
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** An HTTP error, with whatever {@code body} came with it. */
  static Failure refused(int status, String body, @Nullable Duration retryAfter) {
    ErrorBody error = ErrorBody.parse(body);
    return new Failure(
        Kind.REFUSED, error.words(), status, retryAfter == null ? error.retryAfter() : retryAfter);
  }

  /** An error event in a stream whose HTTP status was a success. */
  public static Failure event(JsonElement json) {
    ErrorBody error = ErrorBody.of(json);
    return new Failure(Kind.REFUSED, error.words(), error.status(), error.retryAfter());
  }

  public Kind kind() {
    return kind;
  }

  /** The HTTP status, or 0. */
  int status() {
    return status;
  }

  public @Nullable Duration retryAfter() {
    return retryAfter;
  }

  /** The message of the server or the network. It may contain the API key. */
  public String detail() {
    return requireNonNull(getMessage());
  }
}
