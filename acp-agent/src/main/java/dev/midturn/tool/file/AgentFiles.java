package dev.midturn.tool.file;

import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Remembers the content of files that look like secrets but that the agent wrote, as one empty file
 * for each hash. Once the user puts anything else in such a file, it is a secret again.
 */
record AgentFiles(Path folder) {
  void add(Path file) {
    try {
      Optional<Path> marker = marker(file);
      if (marker.isPresent()) {
        OwnerOnly.createFolder(folder);
        Files.write(marker.get(), new byte[0]);
      }
    } catch (IOException e) {
      // Then it counts as a secret, which is the safe mistake.
    }
  }

  boolean contains(Path file) {
    return Files.isDirectory(folder) && marker(file).filter(Files::exists).isPresent();
  }

  private Optional<Path> marker(Path file) {
    return BlobIds.content(file).map(content -> folder.resolve(BlobIds.of(content, true)));
  }
}
