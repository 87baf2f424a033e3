package dev.midturn.store;

import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/**
 * Files beside the database that hold a session's text. Each is named {@code SESSION.KIND}, and is
 * deleted with its session.
 */
public final class SessionFiles {
  private SessionFiles() {}

  public static Path folder(Path storeFolder) {
    return storeFolder.resolve("session-files");
  }

  /** Deletes the files of every session that is not {@code stored}. */
  static void deleteOrphans(Path storeFolder, Predicate<SessionId> stored) throws IOException {
    if (!Files.isDirectory(folder(storeFolder))) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder(storeFolder), "[0-9]*.*")) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        if (!stored.test(new SessionId(name.substring(0, name.indexOf('.'))))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
