package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.midturn.port.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The text of one AGENTS.md. {@code name} is its path from the workspace. */
public record Instructions(String name, String text) {
  private static final String FILE_NAME = "AGENTS.md";
  private static final int MAX_BYTES = 32 * 1024;

  /** Those of each folder from the repository's root down to the workspace, in that order. */
  public static List<Instructions> of(WorkspaceBoundary boundary, Consumer<String> notices) {
    Path workspace;
    try {
      workspace = boundary.root().toRealPath();
    } catch (IOException e) {
      return List.of(); // Every tool will say that the folder has gone.
    }
    GitRepository repository = GitRepository.around(workspace);
    Path top = repository == null ? workspace : repository.root();
    Deque<Path> folders = new ArrayDeque<>(List.of(workspace));
    while (!folders.getFirst().equals(top)) {
      folders.addFirst(requireNonNull(folders.getFirst().getParent()));
    }
    List<Instructions> found = new ArrayList<>();
    for (Path folder : folders) {
      Path file = folder.resolve(FILE_NAME);
      String name = workspace.relativize(file).toString();
      try {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
          WorkspacePath path = boundary.widenedTo(top).resolve(file.toString());
          if (boundary.secrets().includes(path)) {
            throw new ToolException(path.name() + " may hold secrets.");
          }
          found.add(new Instructions(name, read(path, name, notices)));
        }
      } catch (IOException | ToolException e) {
        notices.accept(name + " was not read: " + e.getMessage());
      }
    }
    return found;
  }

  private static String read(WorkspacePath file, String name, Consumer<String> notices)
      throws IOException, ToolException {
    try (InputStream in = TextFiles.open(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      boolean whole = in.read() < 0;
      if (!TextEncoding.isUtf8(bytes, 0, bytes.length, whole)) {
        notices.accept(name + " is not UTF-8, so the model cannot read all of its letters.");
      }
      if (!whole) {
        notices.accept("Only the first 32 KiB of " + name + " are given to the model.");
      }
      return TextStyle.plain(new String(bytes, UTF_8))
          + (whole ? "" : "\n[The file goes on. Read the rest before you change anything.]");
    }
  }
}
