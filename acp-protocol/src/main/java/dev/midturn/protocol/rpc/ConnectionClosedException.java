package dev.midturn.protocol.rpc;

/** The connection ended before a request was answered, so the request's fate is unknown. */
public final class ConnectionClosedException extends RuntimeException {
  ConnectionClosedException() {
    super("The connection closed before the request was answered");
  }
}
