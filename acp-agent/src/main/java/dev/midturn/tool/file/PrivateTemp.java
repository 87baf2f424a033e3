package dev.midturn.tool.file;

import java.nio.file.Path;
import java.util.Optional;

/** The sandbox's temporary folder, which commands know as {@code seenAs}. */
public record PrivateTemp(Path seenAs, Path real) {
  /** Lets the file tools find the same file under {@code /tmp} that a command would. */
  @FunctionalInterface
  public interface Finder {
    /** Empty unless there is a sandbox, and its commands would take {@code path} to be in there. */
    Optional<PrivateTemp> around(Path path);
  }

  Path locate(Path path) {
    return real.resolve(seenAs.relativize(path));
  }
}
