package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.rpc.RpcException;
import java.util.concurrent.TimeoutException;

/** Reads what a request's future has failed with. */
final class Failures {
  private Failures() {}

  /** Whether the agent itself has said no. An internal error may be a relay's lost connection. */
  static boolean isVerdict(Throwable failure) {
    return failure instanceof RpcException error
        && (error.code() != RpcException.INTERNAL_ERROR || error.reason() != null);
  }

  static String describe(Throwable failure) {
    return failure instanceof TimeoutException
        ? "The agent did not answer in time"
        : requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
