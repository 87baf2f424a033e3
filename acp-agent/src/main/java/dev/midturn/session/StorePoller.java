package dev.midturn.session;

import dev.midturn.concurrent.Ticker;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Notices what other processes do to the open sessions: changes to their queues, and their guests.
 * It costs one query a tick, however many sessions there are.
 */
final class StorePoller implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(20);

  private final Store store;
  private final Map<SessionId, Session> open;
  private final BooleanSupplier hasOwnGuests;
  private final GuestDesk guests;
  private final Ticker ticker = new Ticker("store-poller");

  /** The store's count of outside commits when each session was last polled. */
  private Map<Session, Long> seen = Map.of();

  /**
   * Creates a poller, which does nothing until it is started.
   *
   * @param open a live view
   * @param hasOwnGuests whether this process is a guest anywhere. That may be of a session that it
   *     has taken over itself, and its own commits are not counted.
   */
  StorePoller(Store store, Map<SessionId, Session> open, BooleanSupplier hasOwnGuests) {
    this.store = store;
    this.open = open;
    this.hasOwnGuests = hasOwnGuests;
    this.guests = new GuestDesk(store, open);
  }

  void start() {
    ticker.every(INTERVAL, this::tick);
  }

  @Override
  public void close() {
    ticker.close();
    guests.close();
  }

  private void tick() {
    Map<Session, Long> polled = new HashMap<>();
    try {
      Long commits = open.isEmpty() ? 0L : store.read(Tables::outsideCommits);
      boolean ownGuests = hasOwnGuests.getAsBoolean();
      boolean changed = false;
      for (Session session : open.values()) {
        boolean written = ownGuests || !commits.equals(seen.get(session));
        changed |= written;
        if (!session.isChangeable() || session.poll(written)) {
          polled.put(session, commits);
        }
      }
      if (changed) {
        guests.look();
      }
      guests.checkLiveness();
      seen = polled;
    } catch (Refusal unavailable) {
      // The turn has told the user, and the next tick tries again.
    }
  }
}
