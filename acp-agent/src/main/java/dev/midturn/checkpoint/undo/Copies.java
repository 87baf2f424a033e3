package dev.midturn.checkpoint.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The plain copies that one undo keeps, in a folder that only the user can read. */
final class Copies {
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd-HHmmss-", Locale.ROOT);

  private final Path parent;
  private final Path workspace;
  private @Nullable Path folder;

  /** Adds to {@code folder}, or if that is null, to a new one in {@code parent}. */
  Copies(Path parent, Path workspace, @Nullable String folder) {
    this.folder = folder == null ? null : Path.of(folder);
    this.parent = parent;
    this.workspace = workspace;
  }

  /** Empty if nothing needed a copy. */
  Optional<Path> folder() {
    return Optional.ofNullable(folder);
  }

  /** Copies what the undo is about to overwrite or remove. */
  void keepReplaced(Path path) throws IOException {
    Files.copy(path, placeFor("replaced", path), NOFOLLOW_LINKS, COPY_ATTRIBUTES);
  }

  /** Hands over an earlier version. */
  void keepEarlier(Path path, Version version, Contents contents) throws IOException {
    contents.write(path, version, placeFor("earlier", path));
  }

  void discard() throws IOException {
    if (folder != null) {
      Folders.delete(folder);
    }
  }

  /** Names that differ only in case get folders of their own, in case this disk ignores it. */
  private Path placeFor(String kind, Path path) throws IOException {
    if (folder == null) {
      String now = NAME.format(LocalDateTime.now(ZoneId.systemDefault()));
      folder = Files.createTempDirectory(OwnerOnly.createFolder(parent), now);
    }
    boolean inside = path.startsWith(workspace);
    Path name = (inside ? workspace : requireNonNull(path.getRoot())).relativize(path);
    String section = inside ? kind : kind + "-outside";
    Path place = folder.resolve(section).resolve(name);
    for (int number = 2; !isFree(place); number++) {
      place = folder.resolve(section + "-" + number).resolve(name);
    }
    OwnerOnly.createFolder(requireNonNull(place.getParent()));
    return place;
  }

  /** Whether nothing is at {@code place}, and only folders are above it. */
  private boolean isFree(Path place) {
    for (Path up = place.getParent(); up != null && !up.equals(folder); up = up.getParent()) {
      if (Files.exists(up, NOFOLLOW_LINKS) && !Files.isDirectory(up, NOFOLLOW_LINKS)) {
        return false;
      }
    }
    return !Files.exists(place, NOFOLLOW_LINKS);
  }
}
