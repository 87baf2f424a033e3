package dev.midturn.checkpoint.tree;

import java.nio.file.Path;

/**
 * A change at an absolute path.
 *
 * @param own false if somebody else may have made it, or if what appeared may not be new
 */
public record Change(Path path, Version before, Version after, boolean own) {
  public Change disowned() {
    return new Change(path, before, after, false);
  }
}
