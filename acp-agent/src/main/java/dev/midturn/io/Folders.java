package dev.midturn.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Names, lists and deletes folders, which other processes may be changing too. */
public final class Folders {
  private Folders() {}

  /** A folder that is missing has no entries. */
  public static List<Path> list(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    return entries;
  }

  /** The names in a folder; none if it cannot be read. */
  public static List<String> names(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  /** The entries without the drafts, whose names start with a dot. */
  public static List<Path> listFinished(Path folder) throws IOException {
    return list(folder).stream().filter(entry -> !name(entry).startsWith(".")).toList();
  }

  /** The entries of each folder in {@code folder}, without the drafts. */
  public static List<Path> listTwoDeep(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (Path inner : listFinished(folder)) {
      entries.addAll(listFinished(inner));
    }
    return entries;
  }

  public static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      for (Path entry : list(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  /** Whether another hard link leads to {@code file}. */
  public static boolean isShared(Path file) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
  }

  public static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  /** A file name that stands for a folder or an address, however long that is. */
  public static String digestOf(Object place) {
    return UUID.nameUUIDFromBytes(place.toString().getBytes(UTF_8)).toString();
  }

  /** Those of {@code folders} that are inside no other. */
  public static List<Path> outermost(List<Path> folders) {
    return folders.stream()
        .distinct()
        .filter(
            it -> folders.stream().noneMatch(outer -> !outer.equals(it) && it.startsWith(outer)))
        .toList();
  }

  /** Reads a leading {@code ~/} as a shell does. */
  public static String expandHome(String path, Object home) {
    return path.startsWith("~/") ? home + path.substring(1) : path;
  }
}
