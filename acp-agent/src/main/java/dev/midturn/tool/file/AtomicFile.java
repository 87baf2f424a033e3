package dev.midturn.tool.file;

import static java.util.Objects.requireNonNull;

import dev.midturn.io.Draft;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces a file so that a reader, or a crash, finds all of the old content or all of the new. */
final class AtomicFile {
  private AtomicFile() {}

  /** False, with nothing written, unless the file still holds {@code expected} (null: no file). */
  static boolean replace(Path file, byte @Nullable [] expected, byte[] content) throws IOException {
    try (Draft next = Draft.in(requireNonNull(file.getParent()), ".midturn-")) {
      Path draft = next.path();
      if (!Files.exists(file)) {
        Files.createFile(draft);
      } else if (Files.isWritable(file)) {
        // A copy brings the mode, the owner and the extended attributes along.
        Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
        keepMode(file, draft);
      } else {
        throw new AccessDeniedException(file.toString());
      }
      Files.write(
          draft,
          content,
          StandardOpenOption.WRITE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.DSYNC);

      // The content is compared last, because the sync above can take long enough for a user to
      // save.
      if (!Arrays.equals(expected, Files.exists(file) ? Files.readAllBytes(file) : null)) {
        return false;
      }
      next.moveTo(file);
      return true;
    }
  }

  /** A copy of another user's file loses the mode along with the owner. */
  private static void keepMode(Path file, Path draft) throws IOException {
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
    if (!mode.equals(Files.getPosixFilePermissions(draft))) {
      Files.setPosixFilePermissions(draft, mode);
    }
  }
}
