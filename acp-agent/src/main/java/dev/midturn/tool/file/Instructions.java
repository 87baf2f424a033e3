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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The text of one file of instructions. {@code name} is what to call it. */
public record Instructions(String name, String text) {
  /** The first of these that a folder has is used. */
  private static final List<String> FILE_NAMES =
      List.of("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md");

  private static final int MAX_BYTES = 32 * 1024;

  private static final String CUT =
      "\n[The file goes on. Read the rest before you change anything.]";

  boolean isCut() {
    return text.endsWith(CUT);
  }

  /** The user's own, which may be a link to anywhere but a secret. */
  public static List<Instructions> ofUser(
      Path configFile, WorkspaceBoundary boundary, Consumer<String> notices) {
    Path file = configFile.resolveSibling("AGENTS.md");
    return new Imports(boundary.movedTo(Path.of("/")), Path.of("/"), notices).load(file);
  }

  /** Those of each folder from the repository's root down to the workspace, in that order. */
  public static List<Instructions> ofProject(WorkspaceBoundary boundary, Consumer<String> notices) {
    List<Instructions> found = new ArrayList<>();
    Set<Path> visited = new HashSet<>();
    for (Path root : boundary.places().realRoots()) {
      List<Path> folders = foldersDownTo(root);
      for (Path folder : folders) {
        if (visited.add(folder)) {
          found.addAll(ofFolder(folder, folders.get(0), boundary, notices));
        }
      }
    }
    return found;
  }

  /** The file of {@code folder} itself and its imports, which must all lie in {@code project}. */
  public static List<Instructions> ofFolder(
      Path folder, Path project, WorkspaceBoundary boundary, Consumer<String> notices) {
    return FILE_NAMES.stream()
        .map(folder::resolve)
        .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .map(
            file ->
                new Imports(boundary.movedTo(project), Places.realOrSame(boundary.root()), notices)
                    .load(file))
        .orElse(List.of());
  }

  /** The folders down to {@code folder} from the root of its repository, if it is in one. */
  public static List<Path> foldersDownTo(Path folder) {
    GitRepository repository = GitRepository.around(folder);
    Path top = repository == null ? folder : repository.root();
    Deque<Path> folders = new ArrayDeque<>(List.of(folder));
    while (!folders.getFirst().equals(top)) {
      folders.addFirst(requireNonNull(folders.getFirst().getParent()));
    }
    return List.copyOf(folders);
  }

  /**
   * Empty if {@code file} is missing; also, with a notice, if it is secret or leads out of bounds.
   */
  public static Optional<Instructions> load(
      Path file, String name, WorkspaceBoundary bounds, Consumer<String> notices) {
    try {
      if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        return Optional.empty();
      }
      WorkspacePath path = bounds.resolve(file.toString());
      if (bounds.secrets().includes(path)) {
        throw new ToolException(path.name() + " may hold secrets.");
      }
      return Optional.of(new Instructions(name, read(path, name, notices)));
    } catch (IOException | ToolException e) {
      notices.accept(name + " was not read: " + e.getMessage());
      return Optional.empty();
    }
  }

  private static String read(WorkspacePath file, String name, Consumer<String> notices)
      throws IOException, ToolException {
    try (InputStream in = TextFiles.open(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      boolean whole = in.read() < 0;
      if (!TextEncoding.isUtf8(bytes, 0, bytes.length, whole)) {
        notices.accept(name + " is not UTF-8, so the model cannot read all of its letters.");
      }

      return TextStyle.plain(new String(bytes, UTF_8)) + (whole ? "" : CUT);
    }
  }
}
