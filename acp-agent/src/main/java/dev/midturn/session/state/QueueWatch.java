package dev.midturn.session.state;

import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes to the stored queue into events, whichever process made them. It is used under the
 * session's lock, and remembers what it has last reported.
 */
public final class QueueWatch {
  private record News(long version, List<Input> changed, InputQueue queue) {}

  private record Start(long version, long lastOrdinal, List<Input> pending) {}

  private final Store store;
  private final SessionId session;
  private final Journal journal;
  private final Urgency urgency = new Urgency();
  private long version;
  private long lastOrdinal;
  private List<Input> pending;
  private @Nullable TurnId openTurn;
  private volatile boolean changeable;
  private volatile boolean behind;

  public QueueWatch(Store store, SessionId session, Journal journal) {
    this.store = store;
    this.session = session;
    this.journal = journal;
    Start start =
        store.read(
            tables ->
                new Start(
                    tables.inputs().version(session),
                    tables.inputs().lastOrdinal(session),
                    tables.inputs().pending(session)));
    this.version = start.version();
    this.lastOrdinal = start.lastOrdinal();
    this.pending = start.pending();
    this.changeable = !pending.isEmpty();
  }

  public Urgency urgency() {
    return urgency;
  }

  public boolean isChangeable() {
    return changeable || behind;
  }

  /** Whether the store could not be read the last time. */
  public boolean isBehind() {
    return behind;
  }

  public void publish() {
    Optional<News> found;
    try {
      found = store.read(this::news);
    } catch (Refusal unavailable) {
      behind = true; // Nothing is lost: the next poll reports from the same version.
      return;
    }
    behind = false;
    found.ifPresent(this::report);
  }

  /** Reports the changes of a transaction as part of it. */
  void reportIn(Tables tables, Journal.Batch batch) {
    news(tables)
        .ifPresent(
            news -> {
              changes(news).forEach(batch::add);
              batch.add(new Event.QueueChanged(news.queue()));
              batch.onCommit(() -> remember(news));
            });
  }

  private Optional<News> news(Tables tables) {
    long now = tables.inputs().version(session);
    TurnId open = tables.sessions().openTurn(session).orElse(null);
    if (now == version && Objects.equals(open, openTurn)) {
      return Optional.empty();
    }
    List<Input> changed = tables.inputs().changedSince(session, version);
    return Optional.of(new News(now, changed, new InputQueue(open, pendingAfter(changed, tables))));
  }

  /**
   * Applies the changes to the known queue. Only an edit reads it all again, or adding to a long
   * queue would be slow.
   */
  private List<Input> pendingAfter(List<Input> changed, Tables tables) {
    List<Input> inputs = new ArrayList<>(pending);
    for (Input input : changed) {
      if (input.state() != Input.State.ACCEPTED) {
        inputs.removeIf(earlier -> earlier.id().equals(input.id()));
      } else if (input.revision() == 1) {
        inputs.add(input);
      } else {
        return tables.inputs().pending(session);
      }
    }
    return List.copyOf(inputs);
  }

  private void report(News news) {
    List<Event.InputChanged> changes = changes(news);
    remember(news);
    changes.forEach(journal::append);
    if (version
        == news
            .version()) { // If it has moved on, a listener changed the queue, and that change has
      // been reported.
      journal.append(new Event.QueueChanged(news.queue()));
    }
  }

  private List<Event.InputChanged> changes(News news) {
    return news.changed().stream()
        .map(input -> new Event.InputChanged(input, input.ordinal() > lastOrdinal))
        .toList();
  }

  private void remember(News news) {
    version = news.version();
    pending = news.queue().inputs();
    openTurn = news.queue().openTurn();
    lastOrdinal = news.changed().stream().mapToLong(Input::ordinal).reduce(lastOrdinal, Math::max);
    changeable = openTurn != null || !news.queue().inputs().isEmpty();
    urgency.see(news.queue());
  }
}
