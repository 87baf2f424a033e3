package dev.midturn.tool.file;

import dev.midturn.io.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Reads a file of instructions with the files that it names as {@code @path}, as CLAUDE.md does.
 */
final class Imports {
  private static final int MAX_DEPTH = 5;
  private static final int MAX_FILES = 20;
  private static final Pattern CODE = Pattern.compile("(?s)```.*?```|~~~.*?~~~|`[^`\\n]*`");
  private static final Pattern IMPORT = Pattern.compile("(?U)(?<![\\w/@])@([\\w~./][\\w./@+-]*)");

  private final WorkspaceBoundary bounds;
  private final Path namedFrom;
  private final Consumer<String> notices;
  private final Set<Path> visited = new HashSet<>();
  private final List<Instructions> found = new ArrayList<>();

  /** Files outside {@code bounds} are left out, and the others are named from {@code namedFrom}. */
  Imports(WorkspaceBoundary bounds, Path namedFrom, Consumer<String> notices) {
    this.bounds = bounds;
    this.namedFrom = namedFrom;
    this.notices = notices;
  }

  /** {@code file} first, and then its imports in the order in which they are named. */
  List<Instructions> load(Path file) {
    visit(file, 0);
    return found;
  }

  private void visit(Path file, int depth) {
    if (!visited.add(Places.realOrSame(file))) {
      return;
    }
    String name = (namedFrom.getParent() == null ? file : namedFrom.relativize(file)).toString();
    if (depth > MAX_DEPTH || visited.size() > MAX_FILES) {
      notices.accept(
          "%s was not read: imports go %s files deep, and take in %s files."
              .formatted(name, MAX_DEPTH, MAX_FILES));
      return;
    }
    Instructions.load(file, name, bounds, notices)
        .ifPresent(
            loaded -> {
              found.add(loaded);
              if (loaded.isCut()) {
                notices.accept("Only the first 32 KiB of " + name + " are given to the model.");
              }
              IMPORT
                  .matcher(CODE.matcher(loaded.text()).replaceAll(""))
                  .results()
                  .map(named -> target(file, named.group(1).replaceFirst("\\.$", "")))
                  // Otherwise it is somebody's handle, or a package such as @types/node.
                  .filter(Files::isRegularFile)
                  .forEach(imported -> visit(imported, depth + 1));
            });
  }

  private Path target(Path importer, String path) {
    String named = Folders.expandHome(path, bounds.places().userHome());
    return Places.realOrSame(importer).resolveSibling(named).normalize();
  }
}
