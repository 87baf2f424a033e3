package dev.midturn.front.server.tansr;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.front.server.Recent;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.front.shared.tansr.KernelEvents;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.StoredJournal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;

/**
 * Counts tansr's events along a journal. An id follows from the journal alone, so it means the same
 * to every client and after a restart. The first, {@code session.created}, comes before the
 * journal.
 */
final class EventIds {
  static final long CREATED = 1;

  private static final int MAX_MARKS = 32;

  /** A place between two steps, from which counting can go on. */
  private record Mark(long id, long seq, String model) {}

  private final ServedSessions sessions;

  /** Each session's latest marks, by id. Without them counting starts at the journal's start. */
  private final Recent<SessionId, ConcurrentNavigableMap<Long, Mark>> marks = new Recent<>(1_024);

  EventIds(ServedSessions sessions) {
    this.sessions = sessions;
  }

  /** A counter that stands at or before the event {@code id}. */
  Counter upToId(SessionId session, long id) {
    return counter(session, mark -> mark.id() <= id);
  }

  /** The id of the last event that the stored journal gives up to {@code seq}. */
  long at(SessionId session, long seq) {
    Counter counter = counter(session, mark -> mark.seq() <= seq);
    StoredJournal journal = sessions.host().journal(session);
    for (var page = journal.page(counter.seq, seq);
        !page.isEmpty();
        page = journal.page(counter.seq, seq)) {
      page.forEach(counter::count);
    }
    return counter.id;
  }

  long last(Session session) {
    Counter counter = counter(session.id(), any -> true);
    try (Cursor cursor = session.read(counter.seq, Cursor.Reader.REMOTE)) {
      for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
        counter.count(event);
      }
    }
    return counter.id;
  }

  private Counter counter(SessionId session, Predicate<Mark> early) {
    ConcurrentNavigableMap<Long, Mark> known =
        marks.get(session).orElseGet(() -> marks.put(session, new ConcurrentSkipListMap<>()));
    return new Counter(
        session,
        known,
        known.descendingMap().values().stream()
            .filter(early)
            .findFirst()
            .orElse(new Mark(CREATED, 0, "")));
  }

  /** Numbers the frames of a journal's events, which it must be given in order. */
  final class Counter {
    private final SessionId session;
    private final ConcurrentNavigableMap<Long, Mark> known;
    private final KernelEvents kernel;
    private long id;
    private long seq;

    private Counter(SessionId session, ConcurrentNavigableMap<Long, Mark> known, Mark start) {
      this.session = session;
      this.known = known;
      this.kernel = new KernelEvents(session, start.model(), KernelEvents.Decider.USER);
      this.id = start.id();
      this.seq = start.seq();
    }

    long id() {
      return id;
    }

    long seq() {
      return seq;
    }

    SseFrame created() {
      StoredSession stored = sessions.stored(session);
      return SseFrame.of(CREATED, kernel.sessionCreated(stored.workspace(), stored.createdAt()));
    }

    @CanIgnoreReturnValue
    List<SseFrame> count(Event event) {
      List<SseFrame> frames = new ArrayList<>(2);
      kernel.translate(event).forEach(each -> frames.add(SseFrame.of(++id, each)));
      PermissionRequests.frame(session, event, id + 1, sessions.config().permissionTimeout())
          .ifPresent(
              frame -> {
                frames.add(frame);
                id++;
              });
      seq = event.seq();
      if (event.body() instanceof Event.ResponseSaved || event.body() instanceof Event.TurnEnded) {
        known.put(id, new Mark(id, seq, kernel.model()));
        if (known.size() > MAX_MARKS) {
          known.pollFirstEntry();
        }
      }
      return frames;
    }
  }
}
