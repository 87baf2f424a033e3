package dev.midturn.session;

import static java.util.Objects.requireNonNull;

import dev.midturn.inbox.GuestTable;
import dev.midturn.inbox.GuestTable.GuestId;
import dev.midturn.inbox.Store;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.guest.GuestLink;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a link to each guest of the sessions that this process owns. One thread at a time uses it.
 */
final class GuestDesk implements AutoCloseable {
  private static final Duration LIVENESS_INTERVAL = Duration.ofSeconds(1);

  private final Store store;
  private final Map<SessionId, Session> open;
  private final Map<GuestId, GuestLink> links = new ConcurrentHashMap<>();
  private long livenessCheckedAt;

  /** {@code open} is a live view. */
  GuestDesk(Store store, Map<SessionId, Session> open) {
    this.store = store;
    this.open = open;
  }

  /** Admits new guests, carries out requests, and lets go of those that have left. */
  void look() {
    List<GuestTable.Presence> present = store.read(tables -> tables.guests().all());
    if (present.stream().anyMatch(this::isNew)) {
      present = removeDead(); // The requests of a guest that has died must not run.
    }
    Set<GuestId> here = new HashSet<>();
    for (GuestTable.Presence presence : present) {
      Session session = open.get(presence.session());
      GuestLink old = links.get(presence.guest());
      if (old != null && old.isBroken()) {
        requireNonNull(links.remove(presence.guest())).close();
      }
      if (session != null) {
        here.add(presence.guest());
        GuestLink link = links.computeIfAbsent(presence.guest(), session::admit);
        if (presence.hasAsked()) {
          link.serve();
        }
      }
    }
    List.copyOf(links.keySet()).stream()
        .filter(guest -> !here.contains(guest))
        .forEach(guest -> requireNonNull(links.remove(guest)).close());
  }

  /** A guest that is killed writes nothing, so now and then its lock is looked at. */
  void checkLiveness() {
    if (!links.isEmpty() && System.nanoTime() - livenessCheckedAt > LIVENESS_INTERVAL.toNanos()) {
      var unused = removeDead();
      look();
    }
  }

  @Override
  public void close() {
    links.values().forEach(GuestLink::close);
  }

  private boolean isNew(GuestTable.Presence presence) {
    return open.containsKey(presence.session()) && !links.containsKey(presence.guest());
  }

  private List<GuestTable.Presence> removeDead() {
    livenessCheckedAt = System.nanoTime();
    return store.writeUnsynced(
        tables -> {
          tables.guests().removeDead();
          return tables.guests().all();
        });
  }
}
