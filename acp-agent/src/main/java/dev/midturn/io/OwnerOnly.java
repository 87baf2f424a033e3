package dev.midturn.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Creates files and folders that only their owner can use, from their first moment. */
public final class OwnerOnly {
  public static final FileAttribute<Set<PosixFilePermission>> FILE = attribute("rw-------");
  public static final FileAttribute<Set<PosixFilePermission>> FOLDER = attribute("rwx------");

  private OwnerOnly() {}

  /** Creates {@code folder} and its missing parents. One that exists is left as it is. */
  @CanIgnoreReturnValue
  public static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder, FOLDER);
  }

  /** Writes {@code file} whole or not at all. */
  public static void replace(Path file, String text) throws IOException {
    replace(file, text.getBytes(UTF_8));
  }

  public static void replace(Path file, byte[] content) throws IOException {
    // People keep a link here, into a folder of their dotfiles.
    Path target = Files.exists(file) ? file.toRealPath() : file;
    try (Draft draft = Draft.in(createFolder(requireNonNull(target.getParent())), "new")) {
      Files.write(
          Files.createFile(draft.path(), FILE),
          content,
          StandardOpenOption.WRITE,
          StandardOpenOption.DSYNC);
      draft.moveTo(target);
    }
  }

  private static FileAttribute<Set<PosixFilePermission>> attribute(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
