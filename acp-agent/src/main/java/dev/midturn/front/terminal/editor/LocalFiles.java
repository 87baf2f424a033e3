package dev.midturn.front.terminal.editor;

import dev.midturn.io.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The files of the machine that the terminal runs on, by the same rules as the agent's tools. */
public interface LocalFiles {
  /** The folder that relative names start from. */
  Path folder();

  /** Where its git repository stands, such as "branch main"; empty outside one. */
  default Optional<String> branch() {
    return Optional.empty();
  }

  /** The files in and below {@link #folder} that git does not ignore. It can take seconds. */
  List<String> names();

  /** Whether {@code file} usually holds secrets, or is midturn's own. */
  boolean isPrivate(Path file) throws IOException;

  /** Empty if {@code file} is not text in UTF-8 or UTF-16. */
  Optional<String> text(Path file) throws IOException;

  /** Reads {@code ~/} as a shell does. */
  default Path resolve(String name) {
    String home = System.getenv().getOrDefault("HOME", "~");
    return folder().resolve(Folders.expandHome(name, home)).normalize();
  }
}
