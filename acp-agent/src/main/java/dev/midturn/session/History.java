package dev.midturn.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.context.Context;
import java.util.List;

/**
 * The owner's view of a session's history: each entry is stored, taken into the model's context and
 * reported, in that order. It changes only under the session's lock, on the turn's thread.
 */
final class History {
  private final Store store;
  private final SessionId session;
  private final EventStream events;
  private final QueueWatch queue;
  private final Transcript transcript = new Transcript();
  private final Context context = new Context();
  private volatile Spending spending;

  History(Store store, StoredSession stored, EventStream events, QueueWatch queue) {
    this.store = store;
    this.session = stored.id();
    this.events = events;
    this.queue = queue;
    this.spending = stored.spending();
    Replay.entriesAfter(store, session, 0, this::takeIn);
  }

  Context context() {
    return context;
  }

  Transcript transcript() {
    return transcript;
  }

  Spending spending() {
    return spending;
  }

  /** Adds to the session's total, which is stored with the next entry. */
  synchronized void charge(Spending more) {
    spending = spending.plus(more);
  }

  void append(Entry entry) {
    Entry.Stored stored =
        store.write(
            tables -> {
              tables.sessions().touch(session, spending);
              return tables.history().append(session, entry);
            });
    takeIn(stored).forEach(events::emit);
  }

  /** Takes in the entries that a {@link Delivery} has stored, and echoes them after the queue. */
  void delivered(List<Entry.Stored> entries) {
    List<Event.Body> echoes = entries.stream().flatMap(stored -> takeIn(stored).stream()).toList();
    if (!entries.isEmpty()) {
      queue.publish();
    }
    echoes.forEach(events::emit);
  }

  @CanIgnoreReturnValue
  private List<Event.Body> takeIn(Entry.Stored stored) {
    context.add(
        stored.entry(), transcript.firstOpenCall().map(Transcript.OpenCall::call).orElse(null));
    return transcript.read(stored);
  }
}
