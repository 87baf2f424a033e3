package dev.midturn.cli;

import dev.midturn.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is removed with everything in it. */
record Scratch(Path folder) implements AutoCloseable {
  static Scratch create(String prefix) throws IOException {
    return new Scratch(Files.createTempDirectory(prefix));
  }

  @Override
  public void close() throws IOException {
    Folders.delete(folder);
  }
}
