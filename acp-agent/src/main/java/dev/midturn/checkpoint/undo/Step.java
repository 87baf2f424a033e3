package dev.midturn.checkpoint.undo;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import java.nio.file.Path;

/** What an undo will do at one path. The planner narrows it until it is safe. */
final class Step {
  final Path path;
  final Version now;

  /** What was there before all the changes that are taken back. */
  final Version original;

  final boolean byCommand;

  /** As far back towards {@link #original} as the path may go. */
  Version target;

  Step(Path path, Version now, Version original, Version target, boolean byCommand) {
    this.path = path;
    this.now = now;
    this.original = original;
    this.target = target;
    this.byCommand = byCommand;
  }

  void leaveAlone() {
    target = now;
  }

  boolean changesAnything() {
    return !target.equals(now);
  }

  boolean fallsShort() {
    return !target.equals(original);
  }

  Change toChange() {
    return new Change(path, now, target, true);
  }
}
