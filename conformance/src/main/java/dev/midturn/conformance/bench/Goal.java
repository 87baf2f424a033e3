package dev.midturn.conformance.bench;

/** What midturn's figure must not exceed. */
sealed interface Goal {
  record Limit(int limit) implements Goal {}

  /** A multiple of the better of Codex's and pi's figures. */
  record OfPeers(double limit) implements Goal {}

  /** A multiple of Codex's figure, where pi does less: it has no sandbox, and stores no steer. */
  record OfCodex(double limit) implements Goal {}

  /** A multiple of another quantity that was measured beside it. */
  record OfOwn(double limit, Quantity quantity) implements Goal {}
}
