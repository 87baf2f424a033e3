package dev.midturn.session.rewind;

import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.EndReason;
import dev.midturn.journal.JournalEntry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.state.FileChanges;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's messages on the conversation's path, and the changes to files that followed each. */
final class PathBack {
  /**
   * A message to go back to.
   *
   * @param parent the last event that stays when the session goes back to it
   * @param firstRecording the place of the first recording that is then taken back
   */
  record Stop(RewindPoint point, long parent, int firstRecording) {}

  /** {@code complete} is false if some changes were not recorded. */
  record Changes(List<Checkpoints.Changes> recorded, boolean complete) {
    static final Changes NONE = new Changes(List.of(), true);
  }

  private record Begun(long seq, Instant at, @Nullable TurnId turn, Event.ChangesBegun event) {}

  private final StoredJournal journal;
  private final List<Stop> stops = new ArrayList<>();
  private final List<Begun> recordings = new ArrayList<>();

  PathBack(StoredJournal journal) {
    this.journal = journal;
    journal.alongPath(
        List.of(JournalEntry.SAID, JournalEntry.kindOf(Event.ChangesBegun.class)), this::takeIn);
  }

  /** Oldest first. */
  List<Stop> stops() {
    return stops;
  }

  Changes changesAfter(Stop stop) {
    List<Checkpoints.Changes> recorded = new ArrayList<>();
    for (int place = stop.firstRecording(); place < recordings.size(); place++) {
      String id = recordings.get(place).event().recording();
      if (id != null) {
        recorded.add(new Checkpoints.Recorded(id));
      } else {
        betweenSnapshots(place).ifPresent(recorded::add);
      }
    }
    return new Changes(recorded, recorded.size() == recordings.size() - stop.firstRecording());
  }

  /**
   * What 0.2.0 recorded. It took the second snapshot of a killed turn at the next load, and may
   * have stored it after the path went elsewhere, so any branch counts.
   */
  private Optional<Checkpoints.Changes> betweenSnapshots(int place) {
    Begun begun = recordings.get(place);
    String before = begun.event().snapshot();
    if (before == null) {
      return Optional.empty();
    }
    boolean lastOfTurn =
        place == recordings.size() - 1
            || !Objects.equals(begun.turn(), recordings.get(place + 1).turn());
    boolean interrupted =
        lastOfTurn
            && journal
                .findNext(Event.TurnEnded.class, begun.seq())
                .filter(ended -> ended.outcome().reason() == EndReason.SHUTDOWN)
                .isPresent();
    return journal
        .findNext(Event.ChangesEnded.class, begun.seq())
        .map(Event.ChangesEnded::snapshot)
        .map(after -> new Checkpoints.Span(before, after))
        .map(span -> new Checkpoints.Between(span, begun.at(), interrupted));
  }

  private void takeIn(JournalRow<JournalEntry> row) {
    if (!(row.entry() instanceof JournalEntry.Said said)) {
      Event.ChangesBegun event = (Event.ChangesBegun) row.entry().events().get(0);
      recordings.add(new Begun(row.seq(), row.at(), row.turn(), event));
      return;
    }
    MessageId id = JournalEntry.Said.messageId(said.number());
    int place = placeBeforeJobs(row.turn());
    if (said.entry() instanceof Entry.User user) {
      stops.add(new Stop(new RewindPoint(id, user.content()), row.parent(), place));
    } else if (said.entry() instanceof Entry.Shell shell) {
      // A command enters the conversation with its result, and so after its changes.
      RewindPoint point = new RewindPoint(id, ContentBlock.text(shell.typed()));
      boolean ran =
          place > 0 && recordings.get(place - 1).event().call().equals(shell.result().rowId());
      stops.add(
          ran
              ? new Stop(point, recordings.get(place - 1).seq() - 1, place - 1)
              : new Stop(point, row.parent(), place));
    }
  }

  /** The recording of jobs that was open when a message arrived covers what followed it too. */
  private int placeBeforeJobs(@Nullable TurnId turn) {
    int last = recordings.size() - 1;
    boolean jobsRan =
        last >= 0
            && recordings.get(last).event().call().equals(FileChanges.JOBS)
            && Objects.equals(recordings.get(last).turn(), turn);
    return jobsRan ? last : last + 1;
  }
}
