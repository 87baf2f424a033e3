package dev.midturn.conformance.kit;

/** Ends a scenario that needs something which the agent does not claim to have. */
final class NotOffered extends RuntimeException {
  NotOffered(String what) {
    super(what);
  }
}
