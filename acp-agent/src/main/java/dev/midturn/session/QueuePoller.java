package dev.midturn.session;

import dev.midturn.concurrent.Ticker;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Notices what other processes do to the queues of open sessions. It costs one query a tick however
 * many sessions there are, and none while no queue could change.
 */
final class QueuePoller implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(50);

  private final Store store;
  private final Collection<Session> open;
  private final Ticker ticker = new Ticker("queue-poller");

  /** The store's count of outside commits when each changeable session was last polled. */
  private Map<Session, Long> seen = Map.of();

  /** {@code open} is a live view. */
  QueuePoller(Store store, Collection<Session> open) {
    this.store = store;
    this.open = open;
  }

  void start() {
    ticker.every(INTERVAL, this::tick);
  }

  @Override
  public void close() {
    ticker.close();
  }

  private void tick() {
    List<Session> changeable = open.stream().filter(Session::isChangeable).toList();
    Map<Session, Long> polled = new HashMap<>();
    try {
      Long commits = changeable.isEmpty() ? 0L : store.read(Tables::outsideCommits);
      for (Session session : changeable) {
        if (session.poll(!commits.equals(seen.get(session)))) {
          polled.put(session, commits);
        }
      }
    } catch (Refusal unavailable) {
      // The turn has told the user, and the next tick tries again.
    }
    seen = polled;
  }
}
