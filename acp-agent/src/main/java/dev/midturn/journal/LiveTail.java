package dev.midturn.journal;

import dev.midturn.history.JournalRow;
import dev.midturn.session.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The events of the step in progress, which are kept in memory until the step has a message to show
 * for them.
 */
final class LiveTail {
  private final List<Event> events = new ArrayList<>();
  private final Map<Class<?>, Event.Live> latest = new LinkedHashMap<>();
  private long start;

  /** A child's question can stay open while its root goes from step to step (C7). */
  private @Nullable Event openQuestion;

  LiveTail(long start, @Nullable Event openQuestion) {
    this.openQuestion = openQuestion;
    this.start = start;
  }

  /** The last event before the tail. Up to there, the store's rows are final. */
  long start() {
    return start;
  }

  long end() {
    return start + events.size();
  }

  void add(Event event) {
    if (event.body() instanceof Event.Live live) {
      latest.put(live.getClass(), live);
    } else {
      events.add(event);
      if (event.body() instanceof Event.PermissionAsked) {
        openQuestion = event;
      } else if (event.body() instanceof Event.PermissionSettled
          || event.body() instanceof Event.TurnEnded) {
        openQuestion = null;
      }
      if (endsStep(event.body())) {
        forgetProgress();
      }
    }
  }

  /** The store has all up to {@code seq} for good. */
  void settle(long seq) {
    events.subList(0, (int) (seq - start)).clear();
    start = seq;
  }

  List<Event> after(long seq) {
    return List.copyOf(events.subList((int) (seq - start), events.size()));
  }

  Collection<Event.Live> latest() {
    return latest.values();
  }

  /** Empties the thoughts. Their numbers stay, because readers have counted them. */
  void voidThoughts() {
    events.replaceAll(
        event ->
            event.body() instanceof Event.ThoughtDelta thought
                ? new Event(
                    event.seq(),
                    event.at(),
                    event.turnId(),
                    new Event.ThoughtDelta(thought.messageId(), ""),
                    false)
                : event);
  }

  /**
   * What somebody who joins now needs besides history: the response so far, or the call with its
   * open question.
   */
  List<Event> stepSoFar() {
    List<Event> step = new ArrayList<>();
    for (Event event : events) {
      Event.Body body = event.body();
      if (body instanceof Event.Delta
          || body instanceof Event.ToolProposed
          || body instanceof Event.ToolStarted) {
        step.add(event);
      } else if (endsStep(body)) {
        step.clear();
      }
    }
    Optional.ofNullable(openQuestion).ifPresent(step::add);
    return step;
  }

  /** The rows for {@code events}, with one for each run of deltas. */
  static List<JournalRow<JournalEntry>> rows(List<Event> events) {
    List<JournalRow<JournalEntry>> rows = new ArrayList<>();
    for (Queue<Event> rest = new ArrayDeque<>(events); !rest.isEmpty(); ) {
      Event first = rest.remove();
      rows.add(
          DeltaRun.take(first, rest, run -> true)
              .map(DeltaRun::asRow)
              .orElseGet(
                  () ->
                      new JournalEntry.Happened((Event.Stored) first.body())
                          .after(first.seq() - 1, first.at(), first.turnId())));
    }
    return rows;
  }

  private void forgetProgress() {
    latest.remove(Event.ToolProgress.class);
    latest.remove(Event.RetryCountdown.class);
    latest.remove(Event.CallDrafted.class);
  }

  private static boolean endsStep(Event.Body body) {
    return body instanceof Event.ResponseSaved
        || body instanceof Event.ToolFinished
        || body instanceof Event.TurnEnded;
  }
}
