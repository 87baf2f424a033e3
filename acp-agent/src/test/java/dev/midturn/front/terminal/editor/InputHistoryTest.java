package dev.midturn.front.terminal.editor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputHistoryTest {
  private static final SessionId SESSION = new SessionId("1_1");

  @Test
  void whatWasSentIsFoundInTheNextRunAndOnlyByItsOwner(@TempDir Path data) throws IOException {
    Path folder = data.resolve("files");
    InputHistory first = new InputHistory(folder);
    for (String text : List.of("again", "two\nlines é", "again")) {
      first.save(SESSION, text);
    }
    first.remember("only cleared");

    InputHistory next = new InputHistory(folder);
    next.remember("now");

    assertThat(next.latestFirst()).containsExactly("now", "again", "two\nlines é");
    assertThat(Files.getPosixFilePermissions(folder.resolve("1_1.typed.jsonl")))
        .isEqualTo(OwnerOnly.FILE.value());
    assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(OwnerOnly.FOLDER.value());
  }

  @Test
  void aLineThatWasCutShortSpoilsNoOther(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("1_1.typed.jsonl"), "\n{\"at\":1,\"text\":\"old\"}\n{\"at\":2,\"te");
    new InputHistory(folder).save(SESSION, "new");

    assertThat(new InputHistory(folder).latestFirst()).containsExactly("new", "old");
  }
}
