package dev.midturn.session.guest;

import dev.midturn.inbox.GuestTable.Addressee;
import dev.midturn.inbox.GuestTable.GuestId;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A guest's end of the letters: sends its requests, and waits for their replies. */
final class Mailbox implements AutoCloseable {
  /** The owner looks every few milliseconds, so only one that is suspended takes this long. */
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

  private final Store store;
  private final SessionId session;
  private final GuestId id;
  private final AtomicLong lastRequest = new AtomicLong();
  private final Map<Long, CompletableFuture<Letter.Reply>> pendingReplies =
      new ConcurrentHashMap<>();

  Mailbox(Store store, SessionId session) {
    this.store = store;
    this.session = session;
    this.id =
        store.writeUnsynced(
            tables -> {
              tables.sessions().require(session);
              return tables.guests().add(session);
            });
  }

  boolean hasOwner() {
    return store.writeUnsynced(tables -> tables.hasOwner(session));
  }

  /**
   * Has the owner do something. Empty if it took the request and then went silent, so that nobody
   * knows whether it was done.
   *
   * @throws Refusal if it was not done
   */
  synchronized Optional<Letter.Reply> ask(GuestRequest.Action action) {
    long number = lastRequest.incrementAndGet();
    CompletableFuture<Letter.Reply> pending = new CompletableFuture<>();
    pendingReplies.put(number, pending);
    try {
      if (!store.writeUnsynced(tables -> post(tables, new GuestRequest(number, action)))) {
        throw notSent("has closed it");
      }
      Letter.Reply reply =
          pending.completeOnTimeout(null, REPLY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).join();
      if (reply == null && takeBackRequest()) {
        throw notSent("does not answer");
      } else if (reply != null && reply.refused() != null) {
        throw reply.refused().toRefusal();
      }
      return Optional.ofNullable(reply);
    } finally {
      pendingReplies.remove(number);
    }
  }

  /** Asks the owner for something, and waits for no reply. */
  void tell(GuestRequest.Action action) {
    var unused =
        store.writeUnsynced(
            tables -> post(tables, new GuestRequest(lastRequest.incrementAndGet(), action)));
  }

  /**
   * Takes the letters that have come. It hands the replies to those who wait, and returns the rest.
   */
  List<Letter> collect() {
    if (!store.read(tables -> tables.guests().hasLetters(id, Addressee.GUEST))) {
      return List.of();
    }
    List<Letter> rest = new ArrayList<>();
    for (Letter letter :
        store.writeUnsynced(tables -> tables.guests().take(id, Addressee.GUEST, Letter.class))) {
      if (letter instanceof Letter.Reply reply) {
        Optional.ofNullable(pendingReplies.get(reply.request()))
            .ifPresent(pending -> pending.complete(reply));
      } else {
        rest.add(letter);
      }
    }
    return rest;
  }

  /** Ends the wait for a reply that will not come. */
  void stopWaiting() {
    pendingReplies.values().forEach(pending -> pending.complete(null));
  }

  @Override
  public void close() {
    stopWaiting();
    try {
      store.changeUnsynced(tables -> tables.guests().remove(id));
    } catch (Refusal unavailable) {
      // The owner removes this guest once its process has ended.
    }
  }

  private boolean post(Tables tables, GuestRequest request) {
    boolean owned = tables.hasOwner(session);
    if (owned) {
      tables.guests().send(id, Addressee.OWNER, null, request);
    }
    return owned;
  }

  /** Requests go one at a time, so any that is still there is this one. */
  private boolean takeBackRequest() {
    return !store
        .writeUnsynced(tables -> tables.guests().take(id, Addressee.OWNER, GuestRequest.class))
        .isEmpty();
  }

  private static Refusal notSent(String why) {
    return new Refusal(
        Refusal.Reason.SESSION_IN_USE,
        "The program that had this session open " + why + ", so nothing was done. Try again");
  }
}
