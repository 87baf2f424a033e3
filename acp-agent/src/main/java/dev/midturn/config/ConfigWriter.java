package dev.midturn.config;

import static java.util.stream.Collectors.joining;

import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Saves a model as the default. The file's comments and its other models are kept. */
public final class ConfigWriter {
  private ConfigWriter() {}

  public static void saveDefault(Home home, ModelSettings settings) throws IOException {
    String model = settings.name();

    List<List<String>> parts = parts(ConfigFile.lines(home.configFile()));
    List<String> top = parts.get(0);
    moveOldDefaultUnderHeading(parts);
    List<String> own = new ArrayList<>(List.of("[" + model + "]"));
    for (Iterator<List<String>> others = parts.listIterator(1); others.hasNext(); ) {
      List<String> part = others.next();
      if (ConfigLine.parse(part.get(0)).equals(new ConfigLine.Heading(model))) {
        for (String line : part.subList(1, part.size())) {
          String key = keyOf(line);
          if (!line.isBlank()
              && (key.isEmpty() || key.equals(Layer.HEADER) || valueOf(own, key) == null)) {
            own.add(line);
          }
        }
        others.remove();
      }
    }
    describe(own, settings.endpoint());
    if (settings.contextWindow() != null) {
      set(own, Option.CONTEXT_WINDOW.key(), settings.contextWindow().toString());
    }
    set(top, Option.MODEL.key(), model);
    parts.add(1, own);
    OwnerOnly.replace(
        home.configFile(),
        parts.stream()
            .map(part -> String.join("\n", part).strip())
            .collect(joining("\n\n", "", "\n")));
  }

  private static void describe(List<String> part, Endpoint endpoint) {
    if (endpoint.headers().isEmpty()) {
      // Saved headers may hold a token for the model's old address, so they are commented out.
      part.replaceAll(line -> keyOf(line).equals(Layer.HEADER) ? "# " + line : line);
    }
    ApiKey key = endpoint.key();
    String variable = key.secret() == null ? null : key.variable();
    boolean usualApi = endpoint.api() == endpoint.provider().apiAt(endpoint.url());
    boolean usualVariable =
        Provider.at(endpoint.url()) == endpoint.provider()
            && Objects.equals(variable, endpoint.provider().keyVariable());
    set(part, Option.BASE_URL.key(), endpoint.url().toString());
    set(part, Option.API.key(), usualApi ? null : endpoint.api().label());
    set(part, Layer.API_KEY_ENV, usualVariable ? null : variable);
    set(
        part,
        Layer.API_KEY,
        key.secret() == null || variable != null ? null : '"' + key.secret() + '"');
  }

  /** Splits the file into the lines before any heading, and then each heading with its lines. */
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
}
