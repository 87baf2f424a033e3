package dev.midturn.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Saves a model as the default. The file's comments and its other models are kept. */
public final class ConfigWriter {
  private ConfigWriter() {}

  /** {@code contextWindow} is saved only if the file has none for this model. */
  public static void saveDefault(
      Home home, String model, URI url, @Nullable String key, @Nullable Integer contextWindow)
      throws IOException {
    List<List<String>> parts = parts(ConfigFile.lines(home.configFile()));
    List<String> top = parts.get(0);
    moveOldDefaultUnderHeading(parts);
    List<String> own = new ArrayList<>(List.of("[" + model + "]"));
    for (Iterator<List<String>> others = parts.listIterator(1); others.hasNext(); ) {
      List<String> part = others.next();
      if (ConfigLine.parse(part.get(0)).equals(new ConfigLine.Heading(model))) {
        for (String line : part.subList(1, part.size())) {
          if (!line.isBlank() && (keyOf(line).isEmpty() || valueOf(own, keyOf(line)) == null)) {
            own.add(line);
          }
        }
        others.remove();
      }
    }
    set(own, Option.BASE_URL.key(), url.toString());
    set(own, Layer.API_KEY, key == null ? null : '"' + key + '"');
    if (contextWindow != null && valueOf(own, Option.CONTEXT_WINDOW.key()) == null) {
      set(own, Option.CONTEXT_WINDOW.key(), contextWindow.toString());
    }
    set(top, Option.MODEL.key(), model);
    parts.add(1, own);
    replace(
        home.configFile(),
        parts.stream()
            .map(part -> String.join("\n", part).strip())
            .collect(joining("\n\n", "", "\n")));
  }

  /** The lines before any heading, and then each heading with its lines. */
  private static List<List<String>> parts(List<String> lines) {
    List<List<String>> parts = new ArrayList<>(List.of(new ArrayList<>()));
    for (String line : lines) {
      if (ConfigLine.parse(line) instanceof ConfigLine.Heading) {
        parts.add(new ArrayList<>());
      }
      parts.get(parts.size() - 1).add(line);
    }
    return parts;
  }

  /** Left at the top, the old default's address and key would pass to the new one. */
  private static void moveOldDefaultUnderHeading(List<List<String>> parts) {
    List<String> top = parts.get(0);
    String old = valueOf(top, Option.MODEL.key());
    Predicate<String> describesModel = line -> Layer.MODEL_KEYS.contains(keyOf(line));
    List<String> moved = new ArrayList<>(top.stream().filter(describesModel).toList());
    if (old == null) {
      top.replaceAll(line -> describesModel.test(line) ? "# " + line : line);
    } else if (top.removeIf(describesModel)) {
      moved.add(0, "[" + old + "]");
      parts.add(1, moved);
    }
  }

  private static void set(List<String> part, String key, @Nullable String value) {
    part.removeIf(line -> keyOf(line).equals(key));
    if (value != null) {
      int end = part.size();
      while (end > 0 && part.get(end - 1).isBlank()) {
        end--;
      }
      part.add(end, key + " = " + value);
    }
  }

  private static String keyOf(String line) {
    return ConfigLine.parse(line) instanceof ConfigLine.Setting setting ? setting.key() : "";
  }

  private static @Nullable String valueOf(List<String> part, String key) {
    for (String line : part) {
      if (ConfigLine.parse(line) instanceof ConfigLine.Setting setting
          && setting.key().equals(key)
          && !setting.value().isEmpty()) {
        return setting.value();
      }
    }
    return null;
  }

  private static void replace(Path file, String text) throws IOException {
    // People keep a link here, into a folder of their dotfiles.
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path folder = OwnerOnly.createFolder(requireNonNull(target.getParent()));
    Path draft = Files.createTempFile(folder, "config", ".tmp"); // Owner-only.
    try {
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
