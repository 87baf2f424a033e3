package dev.midturn.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqliteStoreTest {
  @TempDir Path folder;

  @Test
  void commitsAreSyncedAndFilesAreOwnerOnly() throws IOException {
    Path odd = folder.resolve("a ?#%20 é").resolve("data");
    try (Store store = store(odd)) {
      store.write(tables -> tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT));
      try (Stream<Path> files = Files.list(odd)) {
        assertThat(files)
            .hasSize(4)
            .allSatisfy(
                file ->
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo("rw-------"));
      }
    }
    try (Database database = Schema.open(odd.resolve("midturn.db"))) {
      assertThat(database.number("PRAGMA synchronous")).as("FULL").isEqualTo(2);
      assertThat(database.query("PRAGMA journal_mode", row -> row.getString(1)))
          .containsExactly("wal");
    }
  }

  @Test
  void workThatThrowsLeavesNothingBehind() {
    try (Store store = store(folder)) {
      assertThatThrownBy(
              () ->
                  store.change(
                      tables -> {
                        tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT);
                        tables
                            .openings()
                            .hold(
                                new SessionId("1_1"),
                                new TurnId("t"),
                                new Entry.Note("of no session"));
                      }))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("FOREIGN KEY");

      assertThat(sessions(store)).isEmpty();
      store.change(
          tables ->
              tables
                  .openings()
                  .hold(
                      tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT),
                      new TurnId("t"),
                      new Entry.Note("fine")));
      assertThat(sessions(store)).hasSize(1);
    }
  }

  /** Long texts are kept apart, and the last of these looks like a reference to one. */
  static Stream<String> awkwardTexts() {
    String text = "'); DROP TABLE input; --\r\n\0 \u2028 😀 ";
    return Stream.of(text, text.repeat(150), "\0#1");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("awkwardTexts")
  void textComesBackByteForByte(String text) {
    try (Rig rig = new Rig(folder)) {
      rig.session.send("start");
      Rig.Asked asked = rig.asked();
      rig.session.submit(Submission.steer(text));
      assertThat(rig.session.queue().inputs()).map(Input::text).containsExactly(text);

      asked.say("ok");
      assertThat(rig.asked().shape()).endsWith(text);
      assertThat(rig.replayed()).containsExactly("start", text);
    }
  }

  @Test
  void anotherProgramsDatabaseIsRefusedAndUntouched() throws IOException {
    Path file = folder.resolve("midturn.db");
    NativeLibrary.unpackOnce(Path.of("target", "native"));
    try (Database foreign = new Database(file)) {
      foreign.script("CREATE TABLE recipes (name)");
    }
    byte[] before = Files.readAllBytes(file);
    try (Store store = store(folder)) {
      assertThatThrownBy(() -> sessions(store)).hasMessageContaining("is not a midturn store");
    }
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aSecondStoreOnOneFolderIsRefusedBecauseClosingItWouldDropTheLocks() {
    try (Store first = store(folder);
        Store second = store(folder)) {
      assertThat(sessions(first)).isEmpty();
      assertThatThrownBy(() -> sessions(second)).hasMessageContaining("open already");
    }
  }

  private static List<StoredSession> sessions(Store store) {
    return store.read(tables -> tables.sessions().list(null, null, 10));
  }

  private static Store store(Path folder) {
    return new SqliteStore(folder, Path.of("target", "native"));
  }
}
