package dev.midturn.journal;

import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.Store;
import dev.midturn.port.Message;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads a session's journal from the store, whether or not the session is open. It reads in pages,
 * so memory stays flat and a slow reader leaves the store free.
 */
public final class StoredJournal {
  private static final List<String> RETOLD =
      List.of(
          JournalEntry.SAID,
          JournalEntry.kindOf(Event.TurnEnded.class),
          JournalEntry.kindOf(Event.JobsChanged.class),
          JournalEntry.kindOf(Event.ChildStarted.class));

  private record Range(long after, long upTo) {}

  private final Store store;
  private final SessionId session;

  public StoredJournal(Store store, SessionId session) {
    this.store = store;
    this.session = session;
  }

  public long lastSeq() {
    return store.read(tables -> tables.journal().lastSeq(session));
  }

  /** The first events in a range, exactly as they happened. {@code upTo} must end a row. */
  public List<Event> page(long after, long upTo) {
    List<Event> events = new ArrayList<>();
    rows(after, upTo, List.of()).forEach(row -> events.addAll(JournalEntry.eventsOf(row)));
    events.removeIf(event -> event.seq() <= after);
    return events;
  }

  /** The messages on the path from the journal's start to its end. */
  public void messages(Consumer<JournalEntry.Said> reader) {
    alongPath(
        0,
        Long.MAX_VALUE,
        List.of(JournalEntry.SAID),
        row -> reader.accept((JournalEntry.Said) row.entry()));
  }

  /**
   * What {@code finder} makes of the first prompt or response on that path in which it finds
   * anything. The store passes over the results of calls, which are most of a conversation.
   */
  public <T> Optional<T> firstInMessages(Function<Entry, Optional<T>> finder) {
    for (Range range : path(0, Long.MAX_VALUE)) {
      for (var page : pages(range, after -> words(after, range.upTo()))) {
        Optional<T> found =
            page.stream()
                .map(row -> finder.apply(((JournalEntry.Said) row.entry()).entry()))
                .filter(Optional::isPresent)
                .findFirst()
                .flatMap(it -> it);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * The last messages on that path, from the latest one that is {@code first}, or else from the
   * start.
   */
  public Deque<JournalEntry.Said> messagesSince(Predicate<Entry> first) {
    Deque<JournalEntry.Said> messages = new ArrayDeque<>();
    var unused =
        searchBack(
            Long.MAX_VALUE,
            row -> {
              messages.addFirst((JournalEntry.Said) row.entry());
              return first.test(messages.getFirst().entry());
            });
    return messages;
  }

  /** The place of the message before the last {@code count} on the path to {@code leaf}, or 0. */
  public long placeBefore(int count, long leaf) {
    AtomicInteger passed = new AtomicInteger();
    return searchBack(leaf, row -> passed.getAndIncrement() == count)
        .map(JournalRow::seq)
        .orElse(0L);
  }

  /** Tests the messages on the path to {@code leaf}, the latest first, until one is wanted. */
  private Optional<JournalRow<JournalEntry>> searchBack(
      long leaf, Predicate<JournalRow<JournalEntry>> wanted) {
    for (var ranges = path(0, leaf).descendingIterator(); ranges.hasNext(); ) {
      Range range = ranges.next();
      for (var row = last(JournalEntry.SAID, range.upTo());
          row.isPresent() && row.get().seq() > range.after();
          row = last(JournalEntry.SAID, row.get().seq() - 1)) {
        if (wanted.test(row.get())) {
          return row;
        }
      }
    }
    return Optional.empty();
  }

  /** The number of the latest message on any branch. */
  public long lastMessageNumber() {
    return last(JournalEntry.SAID, Long.MAX_VALUE)
        .map(row -> ((JournalEntry.Said) row.entry()).number())
        .orElse(0L);
  }

  /**
   * Retells history on the path to {@code upTo}: each message whole, with the deltas or the
   * proposal that led to it, and how each turn ended.
   */
  public void replay(long after, long upTo, Consumer<Event> listener) {
    alongPath(
        after,
        upTo,
        RETOLD,
        row -> {
          for (Event event : JournalEntry.eventsOf(row)) {
            for (Event.Body body : retold(event.body())) {
              listener.accept(new Event(event.seq(), event.at(), event.turnId(), body, true));
            }
          }
        });
  }

  /**
   * The latest event of a {@code type} that is no message, at or before {@code upTo}, that is
   * {@code wanted}.
   */
  public <T extends Event.Stored> Optional<Event> findLast(
      Class<T> type, long upTo, Predicate<T> wanted) {
    String kind = JournalEntry.kindOf(type);
    for (var row = last(kind, upTo); row.isPresent(); row = last(kind, row.get().seq() - 1)) {
      Event event = JournalEntry.eventsOf(row.get()).get(0);
      if (wanted.test(type.cast(event.body()))) {
        return Optional.of(event);
      }
    }
    return Optional.empty();
  }

  /** The question that was open at the event {@code upTo}. */
  public Optional<Event> openQuestion(long upTo) {
    String settled = JournalEntry.kindOf(Event.PermissionSettled.class);
    return findLast(Event.PermissionAsked.class, upTo, any -> true)
        .filter(asked -> rows(asked.seq(), upTo, List.of(settled)).isEmpty());
  }

  Optional<JournalRow<JournalEntry>> last(String kind, long upTo) {
    return store.read(tables -> tables.journal().last(session, kind, upTo, JournalEntry.class));
  }

  /** The rows of these {@code kinds} on the path from the journal's start to its end. */
  public void alongPath(List<String> kinds, Consumer<JournalRow<JournalEntry>> reader) {
    alongPath(0, Long.MAX_VALUE, kinds, reader);
  }

  /** The first event of a {@code type} that is no message after {@code seq}, on any branch. */
  public <T extends Event.Stored> Optional<T> findNext(Class<T> type, long seq) {
    return rows(seq, Long.MAX_VALUE, List.of(JournalEntry.kindOf(type))).stream()
        .findFirst()
        .map(row -> type.cast(row.entry().events().get(0)));
  }

  /** The place of the latest message on any branch; 0 if there is none. */
  public long lastMessageSeq() {
    return last(JournalEntry.SAID, Long.MAX_VALUE).map(JournalRow::seq).orElse(0L);
  }

  private void alongPath(
      long after, long leaf, List<String> kinds, Consumer<JournalRow<JournalEntry>> reader) {
    for (Range range : path(after, leaf)) {
      pages(range, kinds).forEach(page -> page.forEach(reader));
    }
  }

  /** Each page is read when it is reached. */
  private Iterable<List<JournalRow<JournalEntry>>> pages(Range range, List<String> kinds) {
    return pages(range, after -> rows(after, range.upTo(), kinds));
  }

  private static Iterable<List<JournalRow<JournalEntry>>> pages(
      Range range, LongFunction<List<JournalRow<JournalEntry>>> pageAfter) {
    return () ->
        Stream.iterate(
                pageAfter.apply(range.after()),
                page -> !page.isEmpty(),
                page -> pageAfter.apply(page.get(page.size() - 1).seq()))
            .iterator();
  }

  private List<JournalRow<JournalEntry>> words(long after, long upTo) {
    List<String> kinds = List.of(Json.tagOf(Entry.User.class), Json.tagOf(Entry.Assistant.class));
    return store.read(
        tables ->
            tables
                .journal()
                .pageOfEntries(session, after, upTo, JournalEntry.SAID, kinds, JournalEntry.class));
  }

  /**
   * Only a row that starts a branch has another parent than the event before it, so a path is a few
   * ranges.
   */
  private Deque<Range> path(long after, long leaf) {
    Deque<Range> ranges = new ArrayDeque<>();
    for (long upTo = leaf; upTo > after; ) {
      var branch = last(JournalEntry.kindOf(Event.Branched.class), upTo);
      ranges.addFirst(new Range(Math.max(after, branch.map(JournalRow::seq).orElse(0L)), upTo));
      upTo = branch.map(JournalRow::parent).orElse(0L);
    }
    return ranges;
  }

  List<JournalRow<JournalEntry>> rows(long after, long upTo, List<String> kinds) {
    return store.read(
        tables -> tables.journal().page(session, after, upTo, kinds, JournalEntry.class));
  }

  private static List<Event.Body> retold(Event.Body body) {
    List<Event.Body> events = new ArrayList<>();
    if (body instanceof Event.ToolFinished finished) {
      events.add(new Event.ToolProposed(finished.row()));
    } else if (body instanceof Event.ResponseSaved saved) {
      String separator = "";
      for (Message.Part part : saved.message().parts()) {
        if (part instanceof Message.Thought thought && !thought.text().isEmpty()) {
          events.add(new Event.ThoughtDelta(saved.messageId(), thought.text()));
        } else if (part instanceof Message.Text text && !text.text().isEmpty()) {
          events.add(new Event.TextDelta(saved.messageId(), separator + text.text()));
          separator = Message.Assistant.TEXT_SEPARATOR;
        }
      }
    }
    events.add(body);
    return events;
  }
}
