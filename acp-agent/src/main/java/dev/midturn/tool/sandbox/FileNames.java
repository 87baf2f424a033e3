package dev.midturn.tool.sandbox;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import java.nio.file.Path;
import java.util.Collection;

/** Names files in a question or a note. */
final class FileNames {
  private static final int MAX_NAMES = 8;
  private static final int MAX_NAME_CHARS = 200;

  private FileNames() {}

  /** The first few, relative to {@code root} where they lie in it, and how many more there are. */
  static String list(Collection<Path> files, Path root) {
    return files.stream()
            .sorted()
            .limit(MAX_NAMES)
            .map(file -> file.startsWith(root) ? root.relativize(file) : file)
            .map(name -> Excerpt.firstLine(name.toString(), MAX_NAME_CHARS))
            .collect(joining(", "))
        + (files.size() > MAX_NAMES ? " and " + (files.size() - MAX_NAMES) + " more" : "");
  }
}
