package dev.midturn.journal;

import dev.midturn.history.JournalRow;
import dev.midturn.session.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;

/** Deltas that follow each other and belong to the same text or thought, joined into one. */
final class DeltaRun {
  private final Event first;
  private final Event.Delta start;
  private final StringBuilder text = new StringBuilder();
  private final List<Integer> ends = new ArrayList<>();

  private DeltaRun(Event first, Event.Delta start) {
    this.first = first;
    this.start = start;
    ends.add(text.append(start.text()).length());
  }

  /**
   * Takes from the head of {@code following} the deltas that go on with {@code first}, for as long
   * as the run is {@code open}. Empty if {@code first} is no delta.
   */
  static Optional<DeltaRun> take(Event first, Queue<Event> following, Predicate<DeltaRun> open) {
    if (!(first.body() instanceof Event.Delta start)) {
      return Optional.empty();
    }
    DeltaRun run = new DeltaRun(first, start);
    while (!following.isEmpty()
        && following.element().body() instanceof Event.Delta next
        && next.goesOnWith(start)
        && open.test(run)) {
      run.ends.add(run.text.append(next.text()).length());
      following.remove();
    }
    return Optional.of(run);
  }

  long lastSeq() {
    return first.seq() - 1 + ends.size();
  }

  int length() {
    return text.length();
  }

  /** One delta, with the number of the last. */
  Event asEvent() {
    Event.Delta whole =
        start instanceof Event.ThoughtDelta
            ? new Event.ThoughtDelta(start.messageId(), text.toString())
            : new Event.TextDelta(start.messageId(), text.toString());
    return new Event(lastSeq(), first.at(), first.turnId(), whole, first.isReplayed());
  }

  /** One row, from which each delta can be read again. */
  JournalRow<JournalEntry> asRow() {
    JournalEntry run =
        new JournalEntry.Streamed(
            start.messageId(), start instanceof Event.ThoughtDelta, text.toString(), ends);
    return new JournalRow<>(
        lastSeq(), first.seq() - 1, first.at(), first.turnId(), run.kind(), run);
  }
}
