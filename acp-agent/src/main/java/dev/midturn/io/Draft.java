package dev.midturn.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;

/** A file that is written under another name, and then takes its place in one step. */
public record Draft(Path path) implements Closeable {
  /** One under a fresh name, which has no file yet. */
  public static Draft in(Path folder, String prefix) {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return new Draft(folder.resolve(prefix + unique + ".tmp"));
  }

  public void moveTo(Path target) throws IOException {
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Removes it, unless it has been moved. */
  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
