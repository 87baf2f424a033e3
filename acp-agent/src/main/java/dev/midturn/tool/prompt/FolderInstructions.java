package dev.midturn.tool.prompt;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.json.Json;
import dev.midturn.tool.file.Instructions;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The instructions of folders below the workspace. A monorepo has too many for the system prompt,
 * so each is told when a call first names something in its folder.
 */
public final class FolderInstructions {
  /** What these hold was written by strangers, for their own projects. */
  private static final Set<String> DEPENDENCIES = Set.of("node_modules", "site-packages", "vendor");

  private static final int MAX_WORDS = 100;

  private final WorkspaceBoundary boundary;

  /** The folders that calls have named since the last news, each with its root in the workspace. */
  private final Map<Path, Path> named = new LinkedHashMap<>();

  private final Set<Instructions> told = new HashSet<>();

  public FolderInstructions(WorkspaceBoundary boundary) {
    this.boundary = boundary;
  }

  /** {@code tool}, with the paths in its calls noted. */
  public Tool watching(Tool tool) {
    return new Tool() {
      @Override
      public Spec spec() {
        return tool.spec();
      }

      @Override
      public Action prepare(String arguments, AbortSignal abort) throws ToolException {
        Action action = tool.prepare(arguments, abort);
        if (Json.parse(arguments) instanceof JsonObject fields) {
          Stream.concat(
                  Stream.of(text(fields, "path"), text(fields, "glob")),
                  Stream.of(text(fields, "command").split("[\\s\"'=;&|()<>]+", -1))
                      .limit(MAX_WORDS))
              .filter(word -> !word.isEmpty())
              .forEach(FolderInstructions.this::note);
        }
        return action;
      }
    };
  }

  /** Each text is told once, and again if it has changed. */
  public synchronized List<String> news(Consumer<String> notices) {
    List<String> news = new ArrayList<>();
    named.forEach(
        (folder, root) -> {
          Path project = Instructions.foldersDownTo(root).get(0);
          for (Instructions file : Instructions.ofFolder(folder, project, boundary, notices)) {
            if (told.add(file)) {
              news.add(
                  "The project's instructions for work in %s, from %s:\n\n%s"
                      .formatted(folder, file.name(), file.text()));
            }
          }
        });
    named.clear();
    return news;
  }

  /** The model may have lost what it was told, so each folder counts as new. */
  public synchronized void forget() {
    told.clear();
  }

  private synchronized void note(String word) {
    Path path;
    try {
      path = Places.realOrSame(boundary.root().resolve(word));
    } catch (InvalidPathException e) {
      return;
    }
    for (Path root : boundary.places().realRoots()) {
      for (int depth = root.getNameCount();
          path.startsWith(root) && depth < path.getNameCount();
          depth++) {
        Path folder = root.resolve(path.subpath(root.getNameCount(), depth + 1));
        if (DEPENDENCIES.contains(path.getName(depth).toString()) || !Files.isDirectory(folder)) {
          break;
        }
        named.put(folder, root);
      }
    }
  }

  private static String text(JsonObject fields, String name) {
    return fields.get(name) instanceof JsonPrimitive text ? text.getAsString() : "";
  }
}
