package dev.midturn.session.state;

import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.AbortableLock;
import dev.midturn.port.Jobs;
import dev.midturn.protocol.id.ToolCallId;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One agent's part in the recordings of its tree, which are all the root's, so that one undo takes
 * back what every agent did (C6).
 *
 * <p>A tree has one recording open at a time. Edits take turns, because a recording of one file
 * would miss another. While any agent runs a command, the whole workspace is recorded, and each
 * call of another agent starts that recording anew, so that what it replaces has been kept.
 */
public final class AgentChanges {
  private final FileChanges files;
  private final Journal rootJournal;
  private final Sequencer rootOrder;
  private final AbortableLock editing;

  /** The agents that need the open recording. It is used in the root's order. */
  private final Set<AgentChanges> active;

  private final boolean isChild;
  private volatile AbortSignal.Registration ownEdit = () -> {};

  /** Those of a root. */
  public AgentChanges(FileChanges files, Journal journal, Sequencer order) {
    this.files = files;
    this.rootJournal = journal;
    this.rootOrder = order;
    this.editing = new AbortableLock();
    this.active = new HashSet<>();
    this.isChild = false;
  }

  /** Those of a child. */
  public AgentChanges(AgentChanges parent) {
    this.files = parent.files;
    this.rootJournal = parent.rootJournal;
    this.rootOrder = parent.rootOrder;
    this.editing = parent.editing;
    this.active = parent.active;
    this.isChild = true;
  }

  /** See {@link FileChanges#prepare}. */
  public void prepare(BooleanSupplier wanted) {
    files.prepare(wanted);
  }

  /** See {@link FileChanges#begin}. It waits for another agent's edit to end. */
  public FileChanges.Coverage begin(ToolCallId call, List<Path> edited, AbortSignal abort) {
    ownEdit.close();
    ownEdit = editing.acquire(abort);
    boolean besideCommand = rootOrder.call(this::join);
    FileChanges.Coverage coverage;
    if (besideCommand) {
      files.stopSharing();
      // Giving up half-way would leave the other agent's command without a recording.
      coverage = files.begin(call, List.of(), new AbortSignal());
    } else {
      coverage = files.begin(call, edited, abort);
    }
    if (isChild) {
      rootJournal.save(); // The child's start is synced next, and the recording's name with it.
    }
    if (edited.isEmpty() || coverage.failure() != null) {
      ownEdit.close();
    }
    return coverage;
  }

  /** Ends the recording, unless another agent still needs it. It does not block. */
  public void end() {
    rootOrder.run(
        () -> {
          if (active.remove(this) && active.isEmpty()) {
            files.end();
          }
        });
    ownEdit.close();
  }

  /** See {@link FileChanges#adopt}. */
  public void adopt(Jobs.Continuation job) {
    files.adopt(job);
  }

  /** See {@link FileChanges#awaitEnd}. */
  public void awaitEnd(AbortSignal abort) {
    files.awaitEnd(abort);
  }

  /** Returns whether others are active. They run commands, since an edit would hold the lock. */
  private boolean join() {
    active.add(this);
    return active.size() > 1;
  }
}
