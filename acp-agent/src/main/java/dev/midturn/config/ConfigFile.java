package dev.midturn.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.protocol.content.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The config file: {@code key = value} lines, then a {@code [PROVIDER/NAME]} part per model and an
 * {@code [mcp NAME]} part per MCP server.
 */
final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;

  private ConfigFile() {}

  /** The lines of {@code file}; none if it does not exist. */
  static List<String> lines(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new ConfigException(
            file + " is larger than 1 MiB, which is too large for a config file");
      }
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      if (!Files.exists(file)) {
        return List.of();
      }
      throw new ConfigException("Cannot read " + file + ": " + e);
    }
  }

  /** The first of {@code layers} holds the lines before any heading; each other is one model's. */
  record Contents(List<Layer> layers, List<McpServer> mcpServers) {}

  static Contents read(Path file, Map<String, String> env) {
    Map<String, McpSection> servers = new LinkedHashMap<>();
    McpSection server = null;
    Layer top = new Layer();
    List<Layer> layers = new ArrayList<>(List.of(top));
    Layer current = top;
    int number = 0;
    for (String text : lines(file)) {
      String place = file + ", line " + ++number + ": ";
      if (text.indexOf('\0') >= 0) {
        throw new ConfigException(file + " is not UTF-8 text; save it as UTF-8");
      }
      ConfigLine line = ConfigLine.parse(text);
      if (line instanceof ConfigLine.Heading heading && heading.mcpServer() != null) {
        server = new McpSection(heading.mcpServer(), place);
        if (servers.put(heading.mcpServer(), server) != null) {
          throw new ConfigException(place + "that MCP server is described twice; remove one");
        }
      } else if (line instanceof ConfigLine.Setting setting && server != null) {
        server.add(setting, place);
      } else if (line instanceof ConfigLine.Heading heading) {
        server = null;
        current = new Layer();
        current.values().put(Option.MODEL.key(), new Value(heading.model(), place + "a heading"));
        layers.add(current);
      } else if (line instanceof ConfigLine.Setting setting && setting.key().equals(Layer.HEADER)) {
        if (!setting.value().isEmpty()) {
          Value header = new Value(setting.value(), place + Layer.HEADER);
          current
              .headers()
              .add(new Value(Placeholders.fill(header, env), header.origin()).header());
        }
      } else if (line instanceof ConfigLine.Setting setting) {
        checkKey(setting.key(), layers.size() > 1, place);
        Value earlier = current.get(setting.key());
        if (earlier != null && !earlier.text().equals(setting.value())) {
          throw new ConfigException(place + setting.key() + " is set twice; remove one");
        }
        // "api-key = ${NAME}" can only mean the key in that variable.
        boolean inVariable =
            setting.key().equals(Layer.API_KEY) && Placeholders.occurIn(setting.value());
        current.put(
            inVariable ? Layer.API_KEY_ENV : setting.key(), setting.value(), place + setting.key());
      } else if (line instanceof ConfigLine.Malformed) {
        throw new ConfigException(place + "expected \"key = value\", [PROVIDER/NAME] or # comment");
      }
    }
    if (top.model() == null) {
      requireNoCredentials(top, file);
    }
    return new Contents(layers, servers.values().stream().map(McpSection::toServer).toList());
  }

  private static void requireNoCredentials(Layer ofNoModel, Path file) {
    for (String name : List.of(Layer.API_KEY, Layer.API_KEY_ENV)) {
      Value key = ofNoModel.get(name);
      if (key != null) {
        throw new ConfigException(key.origin() + " needs a model line, to say whose key it is");
      }
    }
    if (!ofNoModel.headers().isEmpty()) {
      throw new ConfigException(file + ": header needs a model line, to say where it goes");
    }
  }

  private static void checkKey(String key, boolean underHeading, String place) {
    if (Layer.MODEL_KEYS.contains(key) || key.equals(Option.EFFORT.key())) {
      return;
    }
    Set<String> known = new LinkedHashSet<>();
    for (Option option : Option.values()) {
      known.add(option.key());
    }
    if (!known.contains(key)) {
      known.addAll(Layer.MODEL_KEYS);
      throw new ConfigException(
          place + "unknown key \"" + key + "\". The keys are " + String.join(", ", known));
    }
    if (underHeading) {
      throw new ConfigException(
          place + key + " is for all models; move it above the first [heading]");
    }
  }
}
