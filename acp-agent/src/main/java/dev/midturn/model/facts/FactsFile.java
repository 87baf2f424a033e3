package dev.midturn.model.facts;

import static java.util.stream.Collectors.toSet;

import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A cache of facts, one model a line: its server, its id and JSON, with tabs between. A turn finds
 * its model's line without parsing thousands of others.
 */
final class FactsFile {
  private final Path file;
  private @Nullable String content;

  FactsFile(Path file) {
    this.file = file;
  }

  /** The part of an address that tells servers apart, with or without its version. */
  private static String serverOf(URI url) {
    return (url.getRawAuthority() + url.getRawPath()).replaceFirst("(/v\\d\\w*(/openai)?)?/?$", "");
  }

  Optional<ModelFacts> find(URI server, String id) {
    String text = read();
    String start = "\n" + key(server, id);
    int at = text.indexOf(start);
    int end = text.indexOf('\n', at + 1);
    return at < 0 || end < 0
        ? Optional.empty()
        : Json.tryRead(text.substring(at + start.length(), end), ModelFacts.class);
  }

  /** Replaces what is known of these servers, and keeps the rest. */
  void save(Map<URI, Map<String, ModelFacts>> servers) throws IOException {
    Set<String> replaced = servers.keySet().stream().map(FactsFile::serverOf).collect(toSet());
    StringBuilder text = new StringBuilder("\n");
    read()
        .lines()
        .filter(
            line ->
                line.contains("\t") && !replaced.contains(line.substring(0, line.indexOf('\t'))))
        .forEach(line -> text.append(line).append('\n'));
    servers.forEach(
        (server, models) ->
            models.forEach(
                (id, facts) ->
                    text.append(key(server, id)).append(Json.write(facts)).append('\n')));
    content = text.toString();
    OwnerOnly.replace(file, content);
  }

  private static String key(URI server, String id) {
    return serverOf(server) + "\t" + Json.write(id) + "\t";
  }

  private String read() {
    if (content == null) {
      try {
        content = Files.exists(file) ? Files.readString(file) : "";
      } catch (IOException unreadable) {
        content = ""; // Only a cache: the next save replaces it.
      }
    }
    return content;
  }
}
