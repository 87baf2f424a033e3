package dev.midturn.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
                            .history()
                            .append(new SessionId("1_1"), new Entry.Note("of no session"));
                      }))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("FOREIGN KEY");

      assertThat(sessions(store)).isEmpty();
      store.change(
          tables ->
              tables
                  .history()
                  .append(
                      tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT),
                      new Entry.Note("fine")));
      assertThat(sessions(store)).hasSize(1);
    }
  }

  @Test
  void textComesBackByteForByte() {
    String text = "'); DROP TABLE inputs; --\r\n\0 \u2028 😀 ";
    try (Store store = store(folder)) {
      SessionId id =
          store.write(
              tables -> tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT));
      assertThat(store.<Boolean>write(tables -> tables.tryOwn(id))).isTrue();
      Delivery delivery = new Delivery(store, id);
      delivery.open(new TurnId("t"), List.of());
      Inbox inbox = new Inbox(store, id);
      inbox.submit(Submission.steer(text));

      assertThat(inbox.queue().inputs()).map(Input::text).containsExactly(text);
      assertThat(((Entry.User) delivery.takeSteers().get(0).entry()).content())
          .isEqualTo(ContentBlock.text(text));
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
