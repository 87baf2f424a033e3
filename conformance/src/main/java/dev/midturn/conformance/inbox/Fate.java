package dev.midturn.conformance.inbox;

import dev.midturn.conformance.support.Node;

/** What became of an input, whatever its dialect calls that. */
public enum Fate {
  ACCEPTED,
  CONSUMED,
  DISCARDED,
  REFUSED;

  static Fate ofState(Node state) {
    return switch (state.text()) {
      case "accepted" -> ACCEPTED;
      case "consumed" -> CONSUMED;
      case "discarded", "cancelled", "closed" -> DISCARDED;
      default -> throw new AssertionError("a receipt has the unknown state " + state);
    };
  }
}
