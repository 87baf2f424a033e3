package dev.midturn.front.web;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.OwnerOnly;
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
import java.util.stream.Stream;

/**
 * Records that several processes share, each as a JSON file that only its owner can read. Writing
 * and removing a file are atomic, so no lock is needed.
 */
record RecordFolder<T>(Path folder, Class<T> type) {
  private static final String SUFFIX = ".json";

  void put(String key, T value) {
    try {
      OwnerOnly.replace(file(key), Json.write(value));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file(key), e);
    }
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
    try (Stream<Path> files = Files.list(OwnerOnly.createFolder(folder))) {
      files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(SUFFIX))
          .map(name -> name.substring(0, name.length() - SUFFIX.length()))
          .forEach(key -> find(key).ifPresent(value -> records.put(key, value)));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list " + folder, e);
    }
    return records;
  }

  /** Of all who try to remove a record, exactly one gets true. */
  @CanIgnoreReturnValue
  boolean remove(String key) {
    try {
      return Files.deleteIfExists(file(key));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot remove " + file(key), e);
    }
  }

  private Path file(String key) {
    return folder.resolve(key + SUFFIX);
  }
}
