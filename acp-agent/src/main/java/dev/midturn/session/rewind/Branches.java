package dev.midturn.session.rewind;

import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Checkpoints;
import dev.midturn.session.Event;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the journal says of the undos and redos since the last message. */
public record Branches(StoredJournal journal) {
  /** {@code parent} is the event to go on from, and {@code changes} are those of the undo. */
  record Redo(long parent, List<Checkpoints.Changes> changes) {}

  /** The undo or redo that a kill or a failure has stopped part-way. */
  public Optional<Event.RewindBegun> unfinished() {
    return journal
        .findLast(Event.RewindBegun.class, Long.MAX_VALUE, any -> true)
        .filter(begun -> begun.seq() > journal.lastMessageSeq())
        .filter(begun -> journal.findNext(Event.Branched.class, begun.seq()).isEmpty())
        .map(begun -> (Event.RewindBegun) begun.body());
  }

  /** How to reverse the latest undo that has not been reversed. */
  Optional<Redo> redo() {
    long lastMessage = journal.lastMessageSeq();
    int reversed = 0;
    for (Optional<Event> event = lastBranch(Long.MAX_VALUE);
        event.isPresent() && event.get().seq() > lastMessage;
        event = lastBranch(event.get().seq() - 1)) {
      Event.Branched branch = (Event.Branched) event.get().body();
      reversed += branch.redo() ? 1 : -1;
      if (reversed < 0) {
        return Optional.of(new Redo(event.get().seq() - 1, changesOf(branch)));
      }
    }
    return Optional.empty();
  }

  private static List<Checkpoints.Changes> changesOf(Event.Branched branch) {
    if (branch.plan() != null) {
      return List.of(new Checkpoints.Recorded(branch.plan()));
    }
    return branch.files() == null
        ? List.of()
        : List.of(new Checkpoints.Between(branch.files(), Instant.EPOCH, false));
  }

  private Optional<Event> lastBranch(long upTo) {
    return journal.findLast(Event.Branched.class, upTo, any -> true);
  }
}
