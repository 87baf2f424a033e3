package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Board;
import dev.midturn.checkpoint.archive.Opening;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides, case by case, whether a change during a recording may be somebody else's. */
final class Authorship {
  private final Opening opening;
  private final long ended;
  private final boolean interrupted;
  private final List<Board.Posted> openBeside;
  private final Map<Path, List<Change>> changedBeside = new HashMap<>();

  /**
   * Looks at what other sessions were doing meanwhile. Their jobs do not count, or a server that
   * one session has left running would cost all others their undo.
   *
   * @param ended if the recording was {@code interrupted}, its last heartbeat
   */
  Authorship(Board board, SessionId session, Opening opening, long ended, boolean interrupted)
      throws IOException {
    this.opening = opening;
    this.ended = ended;
    this.interrupted = interrupted;
    openBeside =
        board.openOfOthers(session).stream()
            .filter(other -> other.opening().cause() != Cause.JOB)
            .filter(other -> other.wasOpenBetween(opening.began(), ended))
            .toList();
    for (Recording other : board.endedOfOthers(session)) {
      if (other.cause() != Cause.JOB
          && other.began() <= ended
          && opening.began() <= other.ended()) {
        for (Change change : other.changes()) {
          changedBeside.computeIfAbsent(change.path(), any -> new ArrayList<>()).add(change);
        }
      }
    }
  }

  /**
   * Judges the changes that a scan has found which ran on after its command had stopped at {@code
   * stopped}. What was written since is somebody else's, and needs no mention if it is new.
   */
  static List<Change> withoutLater(List<Change> changes, long stopped) {
    List<Change> kept = new ArrayList<>();
    for (Change change : changes) {
      long changed = change.after().hasContent() ? lastChange(change.path()) : 0;
      // A time that has not come yet is that of another machine's clock, and says nothing.
      if (changed <= stopped || changed > Stat.now()) {
        kept.add(change);
      } else if (!change.before().isAbsent()) {
        kept.add(change.disowned());
      }
    }
    return kept;
  }

  Change judge(Change change) {
    return change.own() && isInDoubt(change) ? change.disowned() : change;
  }

  private boolean isInDoubt(Change change) {
    if (interrupted && !Stat.isBefore(lastChange(change.path()), ended)) {
      return true;
    } else if (opening.cause() == Cause.EDIT) {
      return false;
    } else if (opening.cause() == Cause.JOB && !change.after().isAbsent()) {
      return true;
    }
    return changedBeside.getOrDefault(change.path(), List.of()).stream()
            .anyMatch(other -> !areInSequence(change, other))
        || openBeside.stream().anyMatch(other -> mayHaveMade(other.opening(), change));
  }

  /** Then each session saw a change of its own, and neither saw the other's. */
  private static boolean areInSequence(Change one, Change other) {
    return one.after().equals(other.before()) || other.after().equals(one.before());
  }

  private static boolean mayHaveMade(Opening other, Change change) {
    return other.reaches(change.path()) && !Stat.isBefore(lastChange(change.path()), other.began());
  }

  /** For what is gone, the time of the nearest folder above, which is no earlier. */
  private static long lastChange(Path path) {
    for (Path place = path; place != null; place = place.getParent()) {
      try {
        Stat stat = Stat.of(place);
        if (stat != null) {
          return stat.changed();
        }
      } catch (IOException notAFolderAbove) {
        // Whatever took the folder's place is further up.
      }
    }
    return Stat.now();
  }
}
