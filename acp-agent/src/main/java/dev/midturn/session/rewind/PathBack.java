package dev.midturn.session.rewind;

import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.journal.JournalEntry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.RewindPoint;
import java.util.ArrayList;
import java.util.List;

/** The user's messages on the conversation's path, and the changes to files that followed each. */
final class PathBack {
  /** {@code parent} is the last event that stays when the session goes back to {@code point}. */
  record Stop(RewindPoint point, long parent) {}

  /** {@code complete} is false if some changes were not recorded. */
  record Changes(List<Checkpoints.Span> spans, boolean complete) {}

  private record Begun(long seq, Event.ChangesBegun event) {}

  private final StoredJournal journal;
  private final List<Stop> stops = new ArrayList<>();
  private final List<Begun> spans = new ArrayList<>();

  PathBack(StoredJournal journal) {
    this.journal = journal;
    journal.alongPath(
        List.of(JournalEntry.SAID, JournalEntry.kindOf(Event.ChangesBegun.class)), this::takeIn);
  }

  /** Oldest first. */
  List<Stop> stops() {
    return stops;
  }

  /** A span's end may have been recorded after the path went elsewhere, so any branch counts. */
  Changes changesAfter(Stop stop) {
    List<Begun> later = spans.stream().filter(begun -> begun.seq() > stop.parent()).toList();
    List<Checkpoints.Span> recorded = new ArrayList<>();
    for (Begun begun : later) {
      String before = begun.event().snapshot();
      String after =
          journal
              .findNext(Event.ChangesEnded.class, begun.seq())
              .map(Event.ChangesEnded::snapshot)
              .orElse(null);
      if (before != null && after != null) {
        recorded.add(new Checkpoints.Span(before, after));
      }
    }
    return new Changes(
        recorded.stream().filter(span -> !span.before().equals(span.after())).toList(),
        recorded.size() == later.size());
  }

  private void takeIn(JournalRow<JournalEntry> row) {
    if (!(row.entry() instanceof JournalEntry.Said said)) {
      spans.add(new Begun(row.seq(), (Event.ChangesBegun) row.entry().events().get(0)));
      return;
    }
    MessageId id = JournalEntry.Said.messageId(said.number());
    if (said.entry() instanceof Entry.User user) {
      stops.add(new Stop(new RewindPoint(id, user.content()), row.parent()));
    } else if (said.entry() instanceof Entry.Shell shell) {
      // A command enters the conversation with its result, and so after its changes.
      Begun last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
      boolean ran = last != null && last.event().call().equals(shell.result().rowId());
      stops.add(
          new Stop(
              new RewindPoint(id, ContentBlock.text(shell.typed())),
              last != null && ran ? last.seq() - 1 : row.parent()));
    }
  }
}
