package dev.midturn.session.rewind;

import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Journal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.RewindScope;
import dev.midturn.session.Rewound;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.History;
import dev.midturn.session.state.Sequencer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Undo and redo. Nothing leaves the journal: each starts a branch.
 *
 * <p>The plan for the files is stored first, then named in the journal, then carried out, and the
 * conversation moves last. So after a kill the journal shows which plan to finish. Callers reserve
 * the session, and do not hold its lock, since restoring files can take long.
 */
public final class Rewinder {
  private static final int JOB_LENGTH = 60;

  private final Sequencer order;
  private final Journal journal;
  private final History history;
  private final FileChanges files;
  private final Toolbox toolbox;
  private final Branches branches;

  public Rewinder(
      Sequencer order, Journal journal, History history, FileChanges files, Toolbox toolbox) {
    this.order = order;
    this.journal = journal;
    this.history = history;
    this.files = files;
    this.toolbox = toolbox;
    branches = new Branches(journal.stored());
  }

  /** Oldest first. This alone needs no reservation. */
  public List<RewindPoint> points() {
    return new PathBack(journal.stored()).stops().stream().map(PathBack.Stop::point).toList();
  }

  /** The files that {@link #rewind} would change. One that only needs finishing has no choices. */
  public Checkpoints.Preview preview(@Nullable MessageId message) {
    return atRest(
        checkpoints -> {
          PathBack path = new PathBack(journal.stored());
          PathBack.Stop stop = stopAt(path, message);
          List<Checkpoints.Changes> changes = path.changesAfter(stop).recorded();
          try {
            return changes.isEmpty() || unfinishedUndo(message, stop).isPresent()
                ? new Checkpoints.Preview(List.of(), List.of())
                : checkpoints.preview(changes);
          } catch (Checkpoints.Unavailable e) {
            throw notBegun(e);
          }
        });
  }

  /** Goes back to just before a message of the user's; with null, before the last. */
  public Rewound rewind(@Nullable MessageId message, RewindScope scope) {
    return atRest(
        checkpoints -> {
          branches
              .unfinished()
              .filter(Event.RewindBegun::redo)
              .ifPresent(it -> finishFirst(checkpoints, it));
          PathBack path = new PathBack(journal.stored());
          PathBack.Stop stop = stopAt(path, message);
          Event.RewindBegun unfinished = unfinishedUndo(message, stop).orElse(null);
          if (unfinished != null) {
            return scope == RewindScope.NONE
                ? giveUp(unfinished)
                : finish(checkpoints, unfinished, true);
          }
          PathBack.Changes changes =
              scope == RewindScope.NONE ? PathBack.Changes.NONE : path.changesAfter(stop);
          return move(checkpoints, stop.parent(), false, changes, scope == RewindScope.EDITS);
        });
  }

  /** Reverses the latest undo that has not been reversed, if nothing has been said since. */
  public Rewound redo() {
    return atRest(
        checkpoints -> {
          Event.RewindBegun unfinished = branches.unfinished().orElse(null);
          if (unfinished != null && unfinished.redo()) {
            return finish(checkpoints, unfinished, true);
          } else if (unfinished != null) {
            finishFirst(checkpoints, unfinished);
          }
          Branches.Redo redo =
              branches.redo().orElseThrow(() -> Refusal.invalid("There is nothing to redo"));
          return move(
              checkpoints, redo.parent(), true, new PathBack.Changes(redo.changes(), true), false);
        });
  }

  private <T> T atRest(Function<Checkpoints, T> work) {
    order.run(journal::save);
    try {
      return work.apply(files.atRest());
    } finally {
      files.followJobs();
    }
  }

  private Optional<Event.RewindBegun> unfinishedUndo(
      @Nullable MessageId message, PathBack.Stop stop) {
    return branches
        .unfinished()
        .filter(begun -> !begun.redo() && (message == null || begun.parent() == stop.parent()));
  }

  private Rewound move(
      Checkpoints checkpoints,
      long parent,
      boolean redo,
      PathBack.Changes changes,
      boolean editsOnly) {
    if (changes.recorded().isEmpty()) {
      return branch(parent, redo, null, Reversal.NOTHING, changes.complete());
    }
    Event.RewindBegun begun;
    try {
      Checkpoints.Plan plan = checkpoints.plan(changes.recorded(), editsOnly);
      begun = new Event.RewindBegun(parent, redo, plan.changes().id(), plan.copies());
    } catch (Checkpoints.Unavailable e) {
      throw notBegun(e);
    }
    order.run(() -> commit(begun));
    return finish(checkpoints, begun, changes.complete());
  }

  /** Moves the conversation, and leaves the files as far as they have got. */
  private Rewound giveUp(Event.RewindBegun begun) {
    List<String> problems = List.of("the undo of files was given up part-way");
    Reversal reversal = new Reversal(List.of(), List.of(), List.of(), problems, begun.copies());
    return branch(begun.parent(), false, begun.plan(), reversal, true);
  }

  /** The opposite move starts from a whole state. The user is told, since it may name copies. */
  private void finishFirst(Checkpoints checkpoints, Event.RewindBegun begun) {
    journal.notice(RewindReport.of(finish(checkpoints, begun, true)));
  }

  private Rewound finish(Checkpoints checkpoints, Event.RewindBegun begun, boolean complete) {
    try {
      Reversal reversal = checkpoints.carryOut(new Checkpoints.Recorded(begun.plan()));
      return branch(begun.parent(), begun.redo(), begun.plan(), reversal, complete);
    } catch (Checkpoints.Unavailable e) {
      throw Refusal.unavailable(
          "It stopped part-way: " + e.getMessage() + ". " + RewindReport.ofUnfinished(begun), e);
    }
  }

  private Rewound branch(
      long parent, boolean redo, @Nullable String plan, Reversal reversal, boolean complete) {
    List<ContentBlock> handedBack = redo ? List.of() : messageAfter(parent);
    order.run(
        () -> {
          commit(new Event.Branched(parent, redo, null, plan));
          history.reload();
          toolbox.forgetSeen();
        });
    List<String> problems = new ArrayList<>(reversal.problems());
    if (!complete) {
      problems.add("some changes were not recorded");
    }
    toolbox.jobs().list().stream()
        .filter(job -> job.running())
        .map(
            job ->
                "job %s (%s) is still running"
                    .formatted(job.id(), Excerpt.firstLine(job.command(), JOB_LENGTH)))
        .forEach(problems::add);
    return new Rewound(
        handedBack,
        reversal.restored(),
        reversal.removed(),
        reversal.leftAlone(),
        problems.isEmpty() ? null : String.join(";\n", problems),
        reversal.copies());
  }

  private List<ContentBlock> messageAfter(long parent) {
    return new PathBack(journal.stored())
        .stops().stream()
            .filter(stop -> stop.parent() == parent)
            .findFirst()
            .orElseThrow()
            .point()
            .content();
  }

  private void commit(Event.Stored event) {
    journal.commit(
        (tables, batch) -> {
          batch.add(event);
          return true;
        });
  }

  private static PathBack.Stop stopAt(PathBack path, @Nullable MessageId message) {
    return path.stops().stream()
        .filter(it -> message == null || message.equals(it.point().messageId()))
        .reduce((earlier, later) -> later)
        .orElseThrow(
            () ->
                Refusal.invalid(
                    message == null
                        ? "There is nothing to undo"
                        : "The conversation has no message " + message + " of yours"));
  }

  private static Refusal notBegun(Checkpoints.Unavailable cause) {
    return Refusal.unavailable("Nothing was changed: " + cause.getMessage(), cause);
  }
}
