package dev.midturn.front.server.zcoder;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.journal.Cursor;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;

/**
 * One turn of a journal as protocol 1's events. Their numbers follow from the journal alone, so
 * they are the same for every client and after a restart.
 */
final class TurnEvents {
  /**
   * A prompt's tags. A turn that came through another front is structured, with whole responses.
   */
  static final String PLAIN = "zcoder.plain";

  static final String STREAMED = "zcoder.streamed";
  static final String PROMPT_ID = "zcoder.promptId";

  private static final int MAX_MARKS = 32;
  private static final int MAX_JOINED_CHARS = 256 * 1024;

  private final TurnId turn;
  private final long start;
  private final boolean structured;
  private final boolean streamed;

  /**
   * Maps some counts of events to the place in the journal at which that many have been given, so
   * that a poll need not start at the turn's beginning.
   */
  @GuardedBy("this")
  private final NavigableMap<Long, Long> marks = new TreeMap<>();

  private volatile long total = Long.MAX_VALUE;

  /** {@code taken} is the turn's {@link Event.PromptTaken}. */
  TurnEvents(Event taken) {
    Event.PromptTaken prompt = (Event.PromptTaken) taken.body();
    this.turn = prompt.turnId();
    this.start = taken.seq() - 1;
    this.structured = !prompt.tags().containsKey(PLAIN);
    this.streamed = prompt.tags().containsKey(STREAMED);
  }

  static Map<String, String> tags(Zcoder.Turn request) {
    Map<String, String> tags = new HashMap<>();
    if (!Boolean.TRUE.equals(request.structuredEvents())) {
      tags.put(PLAIN, "");
    }
    if (Boolean.TRUE.equals(request.stream())) {
      tags.put(STREAMED, "");
    }
    if (request.promptId() != null) {
      tags.put(PROMPT_ID, request.promptId());
    }
    return tags;
  }

  /**
   * Waits until {@code deadline}, by {@link System#nanoTime}, for the event after the first {@code
   * after}. Empty at once if the turn has no more.
   */
  Optional<ZcoderEvent> next(Session session, long after, long deadline)
      throws InterruptedException {
    Map.Entry<Long, Long> mark = markAtOrBefore(after);
    long count = mark.getKey();
    try (Cursor cursor = session.read(mark.getValue(), Cursor.Reader.REMOTE)) {
      while (after < total) {
        Event event = cursor.poll();
        if (event == null) {
          mark(count, cursor.position());
          long left = deadline - System.nanoTime();
          if (left <= 0 || !cursor.await(Duration.ofNanos(left))) {
            break;
          }
        } else if (turn.equals(event.turnId())) {
          List<LongFunction<ZcoderEvent>> items = TurnItems.of(event, structured, streamed);
          long before = count;
          count += items.size();
          if (event.body() instanceof Event.TurnEnded
              || event.body() instanceof Event.CommandAnswered) {
            total = count;
          }
          if (count > after) {
            mark(before, event.seq() - 1);
            mark(count, event.seq());
            return Optional.of(
                event.body() instanceof Event.Delta delta
                    ? joined(delta, count, cursor)
                    : items.get((int) (after - before)).apply(after + 1));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Deltas that wait go out as one event, however slow the link. It has the number of the last. */
  private ZcoderEvent joined(Event.Delta first, long number, Cursor cursor) {
    StringBuilder text = new StringBuilder(first.text());
    long count = number;
    long seq = cursor.position();
    while (text.length() < MAX_JOINED_CHARS) {
      Event event = cursor.poll();
      if (event == null
          || !(event.body() instanceof Event.Delta delta)
          || delta.getClass() != first.getClass()) {
        break;
      }
      text.append(delta.text());
      count++;
      seq = event.seq();
    }
    mark(count, seq);
    return ZcoderRows.piece(count, first, text.toString());
  }

  private synchronized Map.Entry<Long, Long> markAtOrBefore(long count) {
    return requireNonNullElse(marks.floorEntry(count), Map.entry(0L, start));
  }

  private synchronized void mark(long count, long seq) {
    marks.merge(count, seq, Math::max);
    if (marks.size() > MAX_MARKS) {
      // Drops the mark farthest from this reader, so that a reader who lags behind keeps a mark
      // too.
      marks.remove(
          count - marks.firstKey() > marks.lastKey() - count ? marks.firstKey() : marks.lastKey());
    }
  }
}
