package dev.midturn.cli;

import dev.midturn.config.CachedLibrary;
import dev.midturn.port.Version;
import java.io.IOException;
import java.nio.file.Path;
import org.jline.nativ.OSInfo;

/** JLine's native library. */
final class TerminalLibrary {
  private TerminalLibrary() {}

  static void unpackOnce(Path cache) {
    String file = System.mapLibraryName("jlinenative").replace(".dylib", ".jnilib");
    try {
      new CachedLibrary("library.jline.path", "jline-for-" + Version.current(), file)
          .provide(cache, OSInfo.class, OSInfo::getNativeLibFolderPathForCurrentOS);
    } catch (IOException unwritableCache) {
      // JLine then makes a copy of its own.
    }
  }
}
