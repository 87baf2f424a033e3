package dev.midturn.conformance.inbox;

import dev.midturn.conformance.harness.AcpSession;

/** A dialect that names turns and inputs, gives receipts, and echoes what it consumes. */
public abstract class ReceiptInbox extends Inbox {
  ReceiptInbox(AcpSession session) {
    super(session);
  }

  public abstract Fate status(Input input);
}
