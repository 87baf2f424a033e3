package dev.midturn.setup;

import dev.midturn.io.Desktop;
import dev.midturn.io.SearchPath;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts the user's browser: the program in {@code BROWSER}, or else the desktop's own. */
public final class BrowserProgram {
  private BrowserProgram() {}

  /** Opens an address or a file. False if this machine has no browser that starts. */
  public static boolean open(String target, Map<String, String> env) {
    Optional<String> program = find(env);
    try {
      if (program.isPresent()) {
        new ProcessBuilder(program.get(), target)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .getOutputStream()
            .close();
      }
      return program.isPresent();
    } catch (IOException e) {
      return false;
    }
  }

  /** Without a display, xdg-open would start a text browser in this very terminal. */
  private static Optional<String> find(Map<String, String> env) {
    String chosen = env.getOrDefault("BROWSER", "");
    List<Desktop> desktops = Desktop.of(env);
    if (chosen.startsWith("/")) {
      return Optional.of(chosen);
    } else if (chosen.isEmpty() && desktops.isEmpty()) {
      return Optional.empty();
    }
    return new SearchPath(env.getOrDefault("PATH", ""), List.of())
        .find(!chosen.isEmpty() ? chosen : desktops.contains(Desktop.MAC) ? "open" : "xdg-open");
  }
}
