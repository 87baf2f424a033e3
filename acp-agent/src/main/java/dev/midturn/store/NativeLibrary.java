package dev.midturn.store;

import dev.midturn.config.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Keeps one copy of SQLite's native library. Left alone, the driver unpacks a new one at each
 * start, and leaves it in the temporary folder when the process is killed.
 */
final class NativeLibrary {
  private static final String PATH_PROPERTY = "org.sqlite.lib.path";

  private NativeLibrary() {}

  static void unpackOnce(Path cache) throws IOException {
    if (System.getProperty(PATH_PROPERTY) != null) {
      return;
    }
    String name = LibraryLoaderUtil.getNativeLibName();
    Path folder =
        cache.resolve(
            "sqlite-" + SQLiteJDBCLoader.getVersion() + "-" + System.getProperty("os.arch"));
    if (Files.notExists(folder.resolve(name))) {
      String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
      try (InputStream library = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
        if (library == null) {
          throw new NoSuchFileException(resource, null, "SQLite is not built for this platform");
        }
        // Synced and then renamed, so that no process ever loads half a library.
        Path partial = Files.createTempFile(OwnerOnly.createFolder(folder), name, ".partial");
        Files.write(
            partial, library.readAllBytes(), StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
        Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    System.setProperty(PATH_PROPERTY, folder.toString());
    // The driver would list the whole temporary folder in search of copies to delete.
    System.setProperty("org.sqlite.tmpdir", folder.toString());
  }
}
