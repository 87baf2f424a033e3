package dev.midturn.store;

import dev.midturn.io.Folders;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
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
    for (Path file : Folders.list(folder(storeFolder))) {
      String name = Folders.name(file);
      if (name.matches("\\d.*\\..*") && !stored.test(new SessionId(name.split("\\.", 2)[0]))) {
        Files.deleteIfExists(file);
      }
    }
  }
}
