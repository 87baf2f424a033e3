package dev.midturn.config;

import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * One lasting copy of a native library from the jar. Left alone, SQLite's driver and JLine each
 * unpack a new one at every start, and leave it in the temporary folder when the process is killed.
 *
 * @param pathProperty tells the library's loader in which folder it is
 * @param release differs whenever the library does
 */
public record CachedLibrary(String pathProperty, String release, String fileName) {
  /**
   * Does nothing if the property is set, as in a package. {@code resourceFolder} says where the jar
   * has this platform's library. It is slow, so it is called only if there is no copy yet.
   */
  public void provide(Path cache, Class<?> loader, Supplier<String> resourceFolder)
      throws IOException {
    if (System.getProperty(pathProperty) != null) {
      return;
    }
    Path folder = cache.resolve(release + "-" + System.getProperty("os.arch"));
    if (Files.notExists(folder.resolve(fileName))) {
      String resource = resourceFolder.get() + "/" + fileName;
      try (InputStream library = loader.getResourceAsStream(resource)) {
        if (library == null) {
          throw new NoSuchFileException(resource, null, "it is not built for this platform");
        }
        OwnerOnly.replace(folder.resolve(fileName), library.readAllBytes());
      }
    }
    System.setProperty(pathProperty, folder.toString());
  }
}
