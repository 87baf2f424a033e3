package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A file or a link whose content the archive may not have yet. Its node says "unread" until the
 * content has been kept.
 *
 * @param beingKept the id of its content, if keeping that has begun already
 * @param git what git holds of its work tree, as far as it was worth asking
 */
record NewFile(
    Path path, Stat stat, Node node, @Nullable CompletableFuture<Long> beingKept, HeldByGit git) {
  /** Making a copy takes time and a block of the disk, however small the file is. */
  static final long MIN_COST = 8 << 10;

  /** What a copy counts against the limits. */
  long cost() {
    return costOf(stat);
  }

  static long costOf(Stat stat) {
    return Math.max(MIN_COST, stat.size());
  }
}
