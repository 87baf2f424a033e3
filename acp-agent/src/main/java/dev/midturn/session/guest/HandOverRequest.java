package dev.midturn.session.guest;

import dev.midturn.inbox.Store;
import dev.midturn.protocol.id.SessionId;

/**
 * Asks a session's owner to close it. The request stands until this is closed, and may be ignored.
 */
public final class HandOverRequest implements AutoCloseable {
  private final Mailbox mailbox;

  public HandOverRequest(Store store, SessionId session) {
    mailbox = new Mailbox(store, session);
    mailbox.tell(new GuestRequest.HandOver());
  }

  @Override
  public void close() {
    mailbox.close();
  }
}
