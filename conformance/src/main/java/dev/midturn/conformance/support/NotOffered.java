package dev.midturn.conformance.support;

/** Ends a scenario that needs something which the agent does not claim to have. */
public final class NotOffered extends RuntimeException {
  public NotOffered(String what) {
    super(what);
  }
}
