package dev.midturn.checkpoint.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lists and deletes folders that other processes may be changing too. */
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

  /** The entries of a folder of the archive's, without the drafts. */
  static List<Path> listFinished(Path folder) throws IOException {
    return list(folder).stream().filter(entry -> !name(entry).startsWith(".")).toList();
  }

  /** The entries of each folder in {@code folder}, without the drafts. */
  static List<Path> listTwoDeep(Path folder) throws IOException {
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
  static boolean isShared(Path file) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
  }

  public static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  /** A file name for a session, whatever its id holds. */
  static String name(SessionId session) {
    return URLEncoder.encode(session.value(), UTF_8).replace(".", "%2E");
  }
}
