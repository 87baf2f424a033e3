package dev.midturn.checkpoint.undo;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What an undo will do at one path. The planner narrows it until it is safe. */
final class Step {
  final Path path;
  final Version now;

  /** What was there before all the changes that are taken back. */
  final Version original;

  final boolean byCommand;

  /** As far back towards {@link #original} as the path may go. */
  Version target;

  private final List<Version> others;
  private final List<Version> doubtful;

  /**
   * Makes a step.
   *
   * @param others the versions that the agent found at the path and did not make, oldest first.
   *     There are several if somebody else changed it between two of the agent's changes.
   * @param doubtful those that appeared during a command and were replaced later, and so may be
   *     what the user saved meanwhile
   */
  Step(
      Path path,
      Version now,
      List<Version> others,
      List<Version> doubtful,
      Version target,
      boolean byCommand) {
    this.path = path;
    this.now = now;
    this.others = others;
    this.doubtful = doubtful;
    this.target = target;
    this.byCommand = byCommand;
    original = others.get(0);
  }

  /** The versions that somebody may miss, and that the undo does not bring back. */
  List<Version> notBroughtBack() {
    return Stream.concat(others.stream(), doubtful.stream())
        .filter(this::isLeftBehind)
        .distinct()
        .toList();
  }

  private boolean isLeftBehind(Version version) {
    return version.hasContent() && !version.equals(target) && !version.equals(now);
  }

  void leaveAlone() {
    target = now;
  }

  boolean changesAnything() {
    return !target.equals(now);
  }

  boolean fallsShort() {
    return !target.equals(original) || others.stream().anyMatch(this::isLeftBehind);
  }

  Change toChange() {
    return new Change(path, now, target, true);
  }
}
