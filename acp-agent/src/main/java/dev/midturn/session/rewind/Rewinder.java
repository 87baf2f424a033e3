package dev.midturn.session.rewind;

import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.Rewound;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.History;
import dev.midturn.session.turn.Turns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Undo and redo. Nothing leaves the journal: each starts a branch. It is used in the session's
 * order.
 */
public final class Rewinder {
  private final Journal journal;
  private final History history;
  private final FileChanges files;
  private final Toolbox toolbox;
  private final Turns turns;

  public Rewinder(
      Journal journal, History history, FileChanges files, Toolbox toolbox, Turns turns) {
    this.journal = journal;
    this.history = history;
    this.files = files;
    this.toolbox = toolbox;
    this.turns = turns;
  }

  /** Oldest first. */
  public List<RewindPoint> points() {
    return new PathBack(journal.stored()).stops().stream().map(PathBack.Stop::point).toList();
  }

  /** Goes back to just before a message of the user's; with null, before the last. */
  public Rewound rewind(@Nullable MessageId message, boolean files) {
    requireRest();
    PathBack path = new PathBack(journal.stored());
    PathBack.Stop stop =
        path.stops().stream()
            .filter(it -> message == null || message.equals(it.point().messageId()))
            .reduce((earlier, later) -> later)
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Reason.INVALID,
                        message == null
                            ? "There is nothing to undo"
                            : "The conversation has no message " + message + " of yours"));
    PathBack.Changes changes =
        files ? path.changesAfter(stop) : new PathBack.Changes(List.of(), true);
    return branch(stop.parent(), false, changes, stop.point().content());
  }

  /** Reverses the latest undo that has not been reversed, if nothing has been said since. */
  public Rewound redo() {
    requireRest();
    long lastMessage = journal.stored().lastMessageSeq();
    int reversed = 0;
    for (Optional<Event> event = lastBranch(Long.MAX_VALUE);
        event.isPresent() && event.get().seq() > lastMessage;
        event = lastBranch(event.get().seq() - 1)) {
      Event.Branched branch = (Event.Branched) event.get().body();
      reversed += branch.redo() ? 1 : -1;
      if (reversed < 0) {
        return branch(
            event.get().seq() - 1,
            true,
            new PathBack.Changes(Stream.ofNullable(branch.files()).toList(), true),
            List.of());
      }
    }
    throw new Refusal(Refusal.Reason.INVALID, "There is nothing to redo");
  }

  /** The files go first: if the process dies in between, doing it again finishes the job. */
  private Rewound branch(
      long parent, boolean redo, PathBack.Changes changes, List<ContentBlock> handedBack) {
    String problem = changes.complete() ? null : "some of them were not recorded";
    Checkpoints.Reversal reversal = null;
    try {
      reversal = changes.spans().isEmpty() ? null : files.checkpoints().reverse(changes.spans());
    } catch (Checkpoints.Unavailable e) {
      problem = "their checkpoints cannot be used (" + e.getMessage() + ")";
    }
    Event.Branched branched =
        new Event.Branched(parent, redo, reversal == null ? null : reversal.span());
    journal.commit(
        (tables, batch) -> {
          batch.add(branched);
          return true;
        });
    history.reload();
    toolbox.forgetSeen();
    return reversal == null
        ? new Rewound(handedBack, List.of(), List.of(), List.of(), problem)
        : new Rewound(
            handedBack, reversal.restored(), reversal.removed(), reversal.leftAlone(), problem);
  }

  private Optional<Event> lastBranch(long upTo) {
    return journal.stored().findLast(Event.Branched.class, upTo, any -> true);
  }

  private void requireRest() {
    turns.requireIdle();
    if (turns.unansweredTurn().isPresent()) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "The last turn is still stopping; try again in a moment");
    }
    files.awaitEnd(new AbortSignal());
    journal.save();
  }
}
