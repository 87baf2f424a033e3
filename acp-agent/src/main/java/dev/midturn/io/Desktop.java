package dev.midturn.io;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A graphical session, which has a clipboard and can show a browser. */
public enum Desktop {
  MAC,
  WAYLAND,
  X11;

  /** Those that the user is at. Over SSH there is usually none. */
  public static List<Desktop> of(Map<String, String> env) {
    return Stream.of(values()).filter(desktop -> desktop.isIn(env)).toList();
  }

  private boolean isIn(Map<String, String> env) {
    return switch (this) {
      case MAC ->
          System.getProperty("os.name").startsWith("Mac") && !env.containsKey("SSH_CONNECTION");
      case WAYLAND -> !env.getOrDefault("WAYLAND_DISPLAY", "").isEmpty();
      case X11 -> !env.getOrDefault("DISPLAY", "").isEmpty();
    };
  }
}
