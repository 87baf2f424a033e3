package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerminalFilesTest {
  private final Path folder;
  private final TerminalFiles files;

  TerminalFilesTest(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    files = new TerminalFiles(folder, List.of(folder.resolve("own")));
  }

  @Test
  void textIsReadAsWindowsSavesItAndNeverGarbled() throws IOException {
    Path file = folder.resolve("a.txt");

    assertThat(files.text(Files.writeString(file, "\ufeffé\r\n"))).contains("é\r\n");
    assertThat(files.text(Files.writeString(file, "\ufeffé\r\n", UTF_16LE))).contains("é\r\n");
    assertThat(files.text(Files.writeString(file, "café au lait", ISO_8859_1))).isEmpty();
  }

  @Test
  void aLinkDoesNotMakeASecretOrOurOwnFileOrdinary() throws IOException {
    for (String name : List.of(".env", "own")) {
      Path target = Files.writeString(folder.resolve(name), "KEY=1");
      Path link = Files.createSymbolicLink(folder.resolve("to" + name.length()), target);

      assertThat(files.isPrivate(link)).as(name).isTrue();
    }
    assertThat(files.isPrivate(Files.writeString(folder.resolve("notes"), "KEY=1"))).isFalse();
  }

  @Test
  void ignoredFilesAreNotOffered() throws IOException {
    for (String name : List.of(".gitignore", "a.log", "a.txt")) {
      Files.writeString(folder.resolve(name), "*.log");
    }

    assertThat(files.names()).containsExactly(".gitignore", "a.txt");
  }
}
