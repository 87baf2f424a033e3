package dev.midturn.server;

import dev.midturn.dialect.KernelEvents;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Subscription;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;

/** An open session, with the buffers from which HTTP clients read its events. */
final class Watched implements AutoCloseable {
  private final Session session;
  private final TurnLogs turns = new TurnLogs();
  private final EventFeed feed;
  private final Tickets tickets;
  private final KernelEvents kernel;
  private final Subscription subscription;
  private final AtomicBoolean used = new AtomicBoolean(true);

  Watched(Session session, Site site, boolean isNew) {
    this.session = session;
    // Earlier ids are not stored. Counting on from the clock makes a stale cursor show as a gap.
    this.feed = new EventFeed(session.id(), isNew ? 0 : Instant.now().toEpochMilli());
    this.tickets = new Tickets(session, feed, site.permissionTimeout());
    this.kernel = new KernelEvents(session, KernelEvents.Decider.USER);
    if (isNew) {
      feed.add(kernel.sessionCreated());
    }
    this.subscription =
        session.inOrder(
            () -> {
              session.openTurn().ifPresent(turns::joinedLate);
              return session.subscribe(this::take);
            });
  }

  Session session() {
    return session;
  }

  TurnLogs turns() {
    return turns;
  }

  EventFeed feed() {
    return feed;
  }

  Tickets tickets() {
    return tickets;
  }

  Watched used() {
    used.set(true);
    return this;
  }

  /** Whether a request or an event has come since the last call, or a stream is open. */
  boolean wasUsed() {
    return used.getAndSet(false) || feed.hasReaders();
  }

  @Override
  public void close() {
    subscription.close();
    if (session.isClosed()) {
      feed.add(kernel.sessionEnded());
    }
    feed.close();
    turns.close();
  }

  private void take(Event event) {
    used.set(true);
    turns.take(event);
    kernel.translate(event).forEach(feed::add);
    tickets.take(event);
  }
}
