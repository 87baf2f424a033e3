package dev.midturn.front.web;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/**
 * Records that several processes share, each as a JSON file that only its owner can read. Writing
 * and removing a file are atomic, so no lock is needed.
 */
record RecordFolder<T>(Path folder, Class<T> type) {
  private static final String SUFFIX = ".json";

  void put(String key, T value) {
    Uncheck.run(
        () -> OwnerOnly.replace(file(key), Json.write(value)), () -> "Cannot write " + file(key));
  }

  /** A damaged file counts as none, so it lets nobody in and keeps nobody else out. */
  Optional<T> find(String key) {
    try {
      return Optional.of(Json.read(Files.readString(file(key)), type));
    } catch (NoSuchFileException | JsonException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file(key), e);
    }
  }

  Map<String, T> all() {
    Map<String, T> records = new TreeMap<>();
    Uncheck.get(() -> Folders.list(folder), () -> "Cannot list " + folder).stream()
        .map(Folders::name)
        .filter(name -> name.endsWith(SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .forEach(key -> find(key).ifPresent(value -> records.put(key, value)));

    return records;
  }

  /** Of all who try to remove a record, exactly one gets true. */
  @CanIgnoreReturnValue
  boolean remove(String key) {
    return Uncheck.get(() -> Files.deleteIfExists(file(key)), () -> "Cannot remove " + file(key));
  }

  private Path file(String key) {
    return folder.resolve(key + SUFFIX);
  }
}
