package dev.midturn.inbox;

/**
 * How much input a session takes (A4). They are stored, so that every process obeys the owner's.
 */
public record Limits(int maxPending, int maxReceipts) {
  public static final Limits DEFAULT = new Limits(100, 1_000);

  /** The size of all pending input together, as JSON. */
  static final int MAX_PENDING_MIB = 64;
}
