package dev.midturn.store;

import dev.midturn.config.CachedLibrary;
import java.io.IOException;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** SQLite's native library. */
final class NativeLibrary {
  private NativeLibrary() {}

  static void unpackOnce(Path cache) throws IOException {
    new CachedLibrary(
            "org.sqlite.lib.path",
            "sqlite-" + SQLiteJDBCLoader.getVersion(),
            LibraryLoaderUtil.getNativeLibName())
        .provide(cache, SQLiteJDBCLoader.class, LibraryLoaderUtil::getNativeLibResourcePath);
  }
}
