package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A tree that is large enough to be watched. */
class FolderSurveyTest {
  @TempDir Path folder;
  private final FolderSurvey survey = new FolderSurvey();

  @AfterEach
  void close() {
    survey.close();
  }

  @Test
  void aSecretIsFoundHoweverItGetsThere() throws IOException {
    Path top = folder.resolve("top");
    for (int i = 0; i < 250; i++) {
      Files.createDirectories(top.resolve("many/" + i));
    }
    Files.createDirectories(top.resolve("a/b/c"));
    Files.writeString(Files.createDirectories(folder.resolve("other/b/c")).resolve(".env"), "A=1");
    assertThat(secrets(top)).isEmpty();
    assertThat(secrets(top)).isEmpty();

    Files.writeString(top.resolve("many/7/.env"), "A=1");
    assertThat(secrets(top)).containsExactly("many/7/.env");

    Files.move(top.resolve("a"), top.resolve("z"));
    Files.move(folder.resolve("other"), top.resolve("a"));
    assertThat(secrets(top)).containsExactly("a/b/c/.env", "many/7/.env");

    Files.move(top.resolve("many/7/.env"), top.resolve("z/b/c/.env"));
    assertThat(secrets(top)).containsExactly("a/b/c/.env", "z/b/c/.env");
  }

  private List<String> secrets(Path top) {
    survey.nextRound(folder.resolve("barrier"), List.of(top));
    return survey.walk(top, any -> true, new AbortSignal()).stream()
        .map(find -> top.relativize(find.path()).toString())
        .sorted()
        .toList();
  }
}
