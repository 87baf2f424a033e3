package dev.midturn.session;

/** Stops a listener from hearing more. */
public interface Subscription extends AutoCloseable {
  @Override
  void close();
}
