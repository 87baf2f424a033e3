package dev.midturn.front.terminal.editor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of a test's folder, of which {@code .env} is private. */
public record FolderFiles(Path folder) implements LocalFiles {
  @Override
  public List<String> names() {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean isPrivate(Path file) {
    return file.endsWith(".env");
  }

  @Override
  public Optional<String> text(Path file) throws IOException {
    return Optional.of(Files.readString(file)).filter(text -> text.indexOf(0) < 0);
  }

  public void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
