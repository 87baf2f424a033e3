package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file or a link whose content the archive may not have yet. Its node says "unread" until the
 * content has been kept.
 *
 * @param tracked the index of the work tree that it is in, if any
 */
record NewFile(Path path, Stat stat, Node node, Role role, @Nullable Tracked tracked) {
  /** Making a copy takes time and a block of the disk, however small the file is. */
  private static final long MIN_COST = 8 << 10;

  enum Role {
    ORDINARY,
    GIT_INDEX,
    GIT_OBJECT
  }

  /** What a copy counts against the limits. */
  long cost() {
    return Math.max(MIN_COST, stat.size());
  }
}
