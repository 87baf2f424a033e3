package dev.midturn.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.Store;
import dev.midturn.journal.JournalEntry;
import dev.midturn.journal.StoredJournal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store of format 1 whose migration does not run its course, or has company. */
@Timeout(60)
class MigrationTest {
  private static final Path NATIVE = Path.of("target", "native");

  /** The migration deletes a session's old rows when it has written all of the new ones. */
  private static final String LATE_IN_THE_MIGRATION =
      "CREATE TRIGGER trap BEFORE DELETE ON sessions BEGIN %s; END";

  @TempDir Path folder;
  private Path file;

  /** Opens the store in the folder that its argument names. */
  static final class Opener {
    private Opener() {}

    public static void main(String[] args) {
      var unused = messages(Path.of(args[0]));
    }
  }

  @BeforeEach
  void copyTheReleasedStore() throws IOException {
    NativeLibrary.unpackOnce(NATIVE);
    file =
        Files.copy(Path.of("src/test/resources/stores/format-1.db"), folder.resolve("midturn.db"));
  }

  @Test
  void oneThatFailsPartWayLeavesFormat1WholeAndMigratesTheNextTime() {
    List<String> before = dump();
    run(LATE_IN_THE_MIGRATION.formatted("SELECT RAISE(ABORT, 'the disk fails')"));

    assertThatThrownBy(() -> messages(folder)).hasMessageContaining("the disk fails");

    assertWholeAndMigrates(before);
  }

  @Test
  void oneThatIsKilledPartWayLeavesFormat1WholeAndMigratesTheNextTime() throws Exception {
    // More than SQLite's cache, so that the unfinished transaction reaches the disk.
    run(
        "INSERT INTO entries SELECT session, max(seq) + 1, at, json_object('kind', 'note', 'text', hex(zeroblob(4000000))) FROM entries");
    List<String> before = dump();
    run(
        LATE_IN_THE_MIGRATION.formatted(
            "SELECT (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)"));
    Process opener =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Opener.class.getName(),
                folder.toString())
            .start();
    try {
      while (folder.resolve("midturn.db-wal").toFile().length() < 4_000_000) {
        assertThat(opener.waitFor(5, TimeUnit.MILLISECONDS)).as("the opener has ended").isFalse();
      }
    } finally {
      opener.destroyForcibly().waitFor();
    }

    assertWholeAndMigrates(before);
  }

  /**
   * A write to each of the release's tables, prepared before the migration as a running one has
   * them.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO entries SELECT id, (SELECT max(seq) + 1 FROM entries), 0, '{}' FROM sessions",
        "INSERT INTO openings SELECT DISTINCT session, 't', '{}' FROM inputs",
        "UPDATE inputs SET stage = stage",
        "UPDATE sessions SET preferences = preferences"
      })
  void aReleasedMidturnThatHasTheStoreOpenCanWriteNoMore(String statement) {
    try (Database released = new Database(file)) {
      released.transact(
          "BEGIN IMMEDIATE",
          () -> {
            released.update("SAVEPOINT trial");
            released.update(statement);
            released.update("ROLLBACK TO trial");
            return true;
          });
      List<JournalEntry.Said> migrated = messages(folder);

      assertThatThrownBy(() -> released.update(statement)).hasMessageContaining("no such table");
      assertThat(messages(folder)).isEqualTo(migrated);
    }
  }

  private void assertWholeAndMigrates(List<String> before) {
    run("DROP TRIGGER trap");
    assertThat(dump()).isEqualTo(before);
    assertThat(messages(folder))
        .hasSize((int) before.stream().filter(row -> row.startsWith("entries")).count());
  }

  private static List<JournalEntry.Said> messages(Path folder) {
    try (Store store = new SqliteStore(folder, NATIVE)) {
      List<JournalEntry.Said> messages = new ArrayList<>();
      new StoredJournal(
              store, store.read(tables -> tables.sessions().list(null, null, 1)).get(0).id())
          .messages(messages::add);
      return messages;
    }
  }

  private void run(String sql) {
    try (Database database = new Database(file)) {
      database.script(sql);
    }
  }

  /** A hash of every row of a store that is intact and of format 1. */
  private List<String> dump() {
    List<String> rows = new ArrayList<>();
    try (Database database = new Database(file)) {
      assertThat(database.number("PRAGMA user_version")).isOne();
      assertThat(database.query("PRAGMA integrity_check", row -> row.getString(1)))
          .containsExactly("ok");
      for (String table :
          database.query(
              "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name",
              row -> row.getString(1))) {
        rows.addAll(
            database.query(
                "SELECT * FROM " + table,
                row -> {
                  List<String> columns = new ArrayList<>();
                  for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    columns.add(row.getString(i));
                  }
                  return table + " " + columns.hashCode();
                }));
      }
    }
    return rows;
  }
}
