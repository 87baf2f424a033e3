package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Store;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.function.Consumer;

/** Plays stored history to a listener, a page at a time, and can go on where it left off. */
public final class Replay {
  private static final int PAGE = 128;

  private final Store store;
  private final SessionId session;
  private final Consumer<Event> listener;
  private final Transcript transcript = new Transcript();

  public Replay(Store store, SessionId session, Consumer<Event> listener) {
    this.store = store;
    this.session = session;
    this.listener = listener;
  }

  /** Plays every entry that has not been played yet. */
  public void catchUp() {
    entriesAfter(
        store,
        session,
        transcript.lastSeq(),
        stored ->
            transcript
                .replay(stored)
                .forEach(body -> listener.accept(new Event(0, stored.at(), null, body))));
  }

  /** Pages keep memory flat, and leave the store free while {@code reader} is slow. */
  static void entriesAfter(
      Store store, SessionId session, long seq, Consumer<Entry.Stored> reader) {
    for (long next = seq; ; next += PAGE) {
      long after = next;
      List<Entry.Stored> page = store.read(tables -> tables.history().after(session, after, PAGE));
      page.forEach(reader);
      if (page.size() < PAGE) {
        return;
      }
    }
  }
}
