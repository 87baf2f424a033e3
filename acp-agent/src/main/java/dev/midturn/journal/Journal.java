package dev.midturn.journal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Subscription;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The journal of an open session, which only its owner writes. */
public final class Journal {
  /**
   * The journal at one moment: history up to {@code settled}, and what there is of the step after
   * it.
   */
  public record Snapshot(long settled, List<Event> stepSoFar) {
    public Optional<Event> openQuestion() {
      return stepSoFar.stream()
          .filter(event -> event.body() instanceof Event.PermissionAsked)
          .findFirst();
    }
  }

  /** What one transaction adds to the journal. */
  public final class Batch {
    private final Instant at = clock.instant();
    private final List<JournalRow<JournalEntry>> rows = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final List<Runnable> onCommit = new ArrayList<>();
    private long seq = lastSeq();

    private Batch() {}

    public void add(JournalEntry.Said message) {
      add(message, running);
    }

    public void add(Event.Stored event) {
      add(new JournalEntry.Happened(event), turnOf(event));
    }

    public void add(Event.Live event) {
      events.add(new Event(seq, at, running, event, false));
    }

    /** Runs {@code action} after the commit, before anybody hears of it. */
    public void onCommit(Runnable action) {
      onCommit.add(action);
    }

    private void add(JournalEntry entry, @Nullable TurnId turn) {
      JournalRow<JournalEntry> row = entry.after(seq, at, turn);
      rows.add(row);
      events.addAll(JournalEntry.eventsOf(row));
      seq = row.seq();
    }

    private boolean endsStep() {
      return running == null
          || rows.stream().anyMatch(row -> row.entry() instanceof JournalEntry.Said);
    }
  }

  private final Store store;
  private final SessionId session;
  private final StoredJournal stored;
  private final Clock clock;
  private final Lock order;
  private final Listeners listeners = new Listeners();

  /**
   * Held while the store is written. It comes after the session's lock, and before this object's.
   */
  private final Object writing = new Object();

  @GuardedBy("this")
  private final LiveTail tail;

  private final List<Cursor> cursors = new CopyOnWriteArrayList<>();

  /** The store has all events up to this one. */
  private volatile long saved;

  /** Whether the next write must replace the tail's rows. */
  @GuardedBy("this")
  private boolean savedRowsAreVoid;

  private volatile @Nullable TurnId running;
  private volatile Instant lastActivity;
  private volatile boolean closed;

  /** Opens the journal where its last owner left it. {@code order} is the session's lock. */
  public Journal(Store store, SessionId session, Lock order, Clock clock) {
    this.store = store;
    this.session = session;
    this.stored = new StoredJournal(store, session);
    this.order = order;
    this.clock = clock;
    this.lastActivity = clock.instant();
    this.saved = stored.lastSeq();
    Optional<Event> unfinished = saved == 0 ? Optional.empty() : unfinishedTurn(stored, saved);
    this.running = unfinished.map(Event::turnId).orElse(null);
    this.tail =
        new LiveTail(
            unfinished
                .map(
                    start ->
                        Math.max(
                            start.seq(),
                            stored.last(JournalEntry.SAID, saved).map(JournalRow::seq).orElse(0L)))
                .orElse(saved),
            unfinished.flatMap(start -> stored.openQuestion(saved)).orElse(null));
    while (tail.end() < saved) {
      stored.page(tail.end(), saved).forEach(tail::add);
    }
  }

  public StoredJournal stored() {
    return stored;
  }

  public synchronized long lastSeq() {
    return tail.end();
  }

  /** The turn that has started and not ended. */
  public Optional<TurnId> runningTurn() {
    return Optional.ofNullable(running);
  }

  public synchronized Snapshot snapshot() {
    return new Snapshot(tail.start(), tail.stepSoFar());
  }

  /** The latest event of a {@code type} that is no message and is {@code wanted}. */
  public <T extends Event.Stored> Optional<Event> findLast(Class<T> type, Predicate<T> wanted) {
    long settled;
    synchronized (this) {
      settled = tail.start();
      List<Event> recent = tail.after(settled);
      for (int i = recent.size() - 1; i >= 0; i--) {
        Event.Body body = recent.get(i).body();
        if (type.isInstance(body) && wanted.test(type.cast(body))) {
          return Optional.of(recent.get(i));
        }
      }
    }
    return stored.findLast(type, settled, wanted);
  }

  public void notice(String text) {
    append(new Event.Notice(text));
  }

  /** Adds an event to the live tail. This never fails and never waits for the store. */
  public void append(Event.Body body) {
    append(null, body);
  }

  /** As {@link #append(Event.Body)}, for another {@code turn} than the running one. */
  public void append(@Nullable TurnId turn, Event.Body body) {
    order.lock();
    try {
      long seq = lastSeq() + (body instanceof Event.Live ? 0 : 1);
      List<Event> events =
          List.of(new Event(seq, clock.instant(), turn == null ? turnOf(body) : turn, body, false));
      publish(events);
      announce(events);
    } finally {
      order.unlock();
    }
  }

  /**
   * Makes a change, and adds what reports it, in one synced transaction. If that fails, neither has
   * happened.
   */
  @CanIgnoreReturnValue
  public <T> T commit(BiFunction<Tables, Batch, T> change) {
    order.lock();
    try {
      Batch batch = new Batch();
      T result;
      synchronized (writing) {
        result =
            store.write(
                tables -> {
                  T value = change.apply(tables, batch);
                  if (!batch.rows.isEmpty()) {
                    writeTail(tables, batch.endsStep());
                    batch.rows.forEach(row -> tables.journal().add(session, row));
                  }
                  return value;
                });
        batch.onCommit.forEach(Runnable::run);
        synchronized (this) {
          publish(batch.events);
          if (!batch.rows.isEmpty()) {
            markSaved(batch.seq, batch.endsStep());
          }
        }
      }
      announce(batch.events);
      return result;
    } finally {
      order.unlock();
    }
  }

  /**
   * Writes the live tail without a sync. If the store cannot, the tail stays, and goes with the
   * next write.
   */
  public void save() {
    synchronized (writing) {
      long end;
      boolean idle;
      synchronized (this) {
        end = tail.end();
        idle = running == null;
      }
      if (end > saved && !closed) {
        try {
          markSaved(store.writeUnsynced(tables -> writeTail(tables, idle, end)), idle);
        } catch (Refusal unavailable) {
          // The turn reports the store when it has a message to write.
        }
      }
    }
  }

  /**
   * For the copy that a guest keeps, which writes nothing: takes in what the owner has stored, up
   * to the event {@code upTo}.
   */
  public void catchUpWithStore(long upTo) {
    order.lock();
    try {
      for (List<JournalRow<JournalEntry>> rows = rowsToCopy(upTo);
          !rows.isEmpty();
          rows = rowsToCopy(upTo)) {
        rows.forEach(row -> copy(row, upTo));
      }
    } finally {
      order.unlock();
    }
  }

  /** The thoughts of the response in progress came from an attempt that broke off. */
  public void voidThoughts() {
    synchronized (writing) {
      synchronized (this) {
        tail.voidThoughts();
        savedRowsAreVoid = saved > tail.start();
      }
    }
  }

  /** Adds a listener that runs in the session's order, and first hears the step in progress. */
  public Subscription subscribe(Consumer<Event> listener) {
    order.lock();
    try {
      return listeners.add(snapshot().stepSoFar(), lastSeq(), listener);
    } finally {
      order.unlock();
    }
  }

  /** As {@link #subscribe}, for as long as the journal is open. It does not count as a use. */
  public void observe(Consumer<Event> listener) {
    listeners.addObserver(listener);
  }

  /** Reads on from the event {@code after}, or from the last if there is no such event. */
  public Cursor cursor(long after, Cursor.Reader reader) {
    return cursor(after, reader, () -> {});
  }

  /** When it was last written to or read; empty while it has a reader or a listener. */
  public synchronized Optional<Instant> unusedSince() {
    return cursors.isEmpty() && !listeners.hasSubscribers()
        ? Optional.of(lastActivity)
        : Optional.empty();
  }

  /** Saves what is left. Cursors read on to the end. */
  public void close() {
    synchronized (writing) {
      save();
      synchronized (this) {
        closed = true;
        cursors.forEach(Cursor::wake);
      }
    }
  }

  synchronized Cursor cursor(long after, Cursor.Reader reader, Runnable onNews) {
    Cursor cursor =
        new Cursor(this, Math.min(after, tail.end()), after < tail.end(), reader, onNews);
    cursors.add(cursor);
    return cursor;
  }

  synchronized void remove(Cursor cursor) {
    cursors.remove(cursor);
    lastActivity = clock.instant();
  }

  Instant now() {
    return clock.instant();
  }

  boolean isClosed() {
    return closed;
  }

  void saveThrough(long seq) {
    if (seq > saved) {
      save();
    }
  }

  /**
   * The next events for a cursor that is behind. With the last of them, it is handed new events
   * again.
   */
  List<Event> catchUp(Cursor cursor, long after) {
    long settled;
    synchronized (this) {
      settled = tail.start();
      if (after >= settled) {
        List<Event> rest = new ArrayList<>(tail.after(after));
        for (Event.Live live : tail.latest()) {
          rest.add(new Event(tail.end(), lastActivity, running, live, false));
        }
        cursor.caughtUp(tail.latest().size());
        return rest;
      }
    }
    List<Event> page = stored.page(after, settled);
    if (page.isEmpty()) {
      throw Refusal.unknownSession(session); // It has been deleted.
    }
    return page;
  }

  private List<JournalRow<JournalEntry>> rowsToCopy(long upTo) {
    return lastSeq() < upTo ? stored.rows(lastSeq(), Long.MAX_VALUE, List.of()) : List.of();
  }

  private void copy(JournalRow<JournalEntry> row, long upTo) {
    List<Event> events = JournalEntry.eventsOf(row);
    events.removeIf(event -> event.seq() <= lastSeq() || event.seq() > upTo);
    synchronized (this) {
      saved = lastSeq() + events.size();
      publish(events);
      if (saved == row.seq() && (running == null || row.entry() instanceof JournalEntry.Said)) {
        tail.settle(saved);
      }
    }
    announce(events);
  }

  private synchronized void publish(List<Event> events) {
    for (Event event : events) {
      if (event.body() instanceof Event.TurnStarted started) {
        running = started.turnId();
      } else if (event.body() instanceof Event.TurnEnded) {
        running = null;
      }
      tail.add(event);
      lastActivity = event.at();
      for (Cursor cursor : cursors) {
        cursor.offer(event);
      }
    }
  }

  /**
   * Wakes the readers. None of the journal's own locks may be held, or they would wake only to
   * wait.
   */
  private void announce(List<Event> events) {
    for (Cursor cursor : cursors) {
      cursor.wakeIfDue();
    }
    listeners.deliver(events);
  }

  private void writeTail(Tables tables, boolean forGood) {
    writeTail(tables, forGood, lastSeq());
  }

  /**
   * A step's rows are provisional until it ends. Then they are written anew, with its deltas
   * joined.
   */
  @CanIgnoreReturnValue
  private long writeTail(Tables tables, boolean forGood, long end) {
    long from;
    List<Event> events;
    synchronized (this) {
      from = forGood || savedRowsAreVoid ? tail.start() : saved;
      events = tail.after(from).subList(0, (int) (end - from));
    }
    if (from < saved) {
      tables.journal().removeAfter(session, from);
    }
    for (JournalRow<JournalEntry> row : LiveTail.rows(events)) {
      if (forGood) {
        tables.journal().add(session, row);
      } else {
        tables.journal().addProvisional(session, row);
      }
    }
    return end;
  }

  private synchronized void markSaved(long seq, boolean forGood) {
    saved = seq;
    savedRowsAreVoid = false;
    if (forGood) {
      tail.settle(seq);
    }
  }

  private @Nullable TurnId turnOf(Event.Body body) {
    if (body instanceof Event.PromptTaken prompt) {
      return prompt.turnId();
    }
    return body instanceof Event.TurnStarted started ? started.turnId() : running;
  }

  private static Optional<Event> unfinishedTurn(StoredJournal stored, long end) {
    long lastEnd =
        stored.findLast(Event.TurnEnded.class, end, any -> true).map(Event::seq).orElse(0L);
    return stored
        .findLast(Event.TurnStarted.class, end, any -> true)
        .filter(start -> start.seq() > lastEnd);
  }
}
