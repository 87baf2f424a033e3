package dev.midturn.store;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transactions that wait together, and so share one commit. */
class GroupCommitTest {
  @TempDir Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private Store store;
  private SessionId session;

  /** Keeps the store busy until the gate opens. */
  @BeforeEach
  void occupyTheStore() {
    store = new SqliteStore(folder, Path.of("target", "native"));
    session =
        store.write(
            tables -> tables.sessions().create(folder, Limits.DEFAULT, Preferences.DEFAULT));
    var unused = enqueue(tables -> gate.join());
  }

  @AfterEach
  void close() {
    gate.complete(null);
    store.close();
    threads.shutdown();
  }

  @Test
  void aRefusalUndoesOnlyItsOwnWork() {
    Refusal refusal = new Refusal(Refusal.Reason.INVALID, "no");
    var first = enqueue(tables -> note(tables, "first"));
    var refused =
        enqueue(
            tables -> {
              note(tables, "refused");
              throw refusal;
            });
    var broken = enqueue(tables -> note(tables, new SessionId("1_1"), "of no session"));
    var last = enqueue(tables -> note(tables, "last"));
    gate.complete(null);

    assertThat(List.of(first.join().seq(), last.join().seq())).containsExactly(1L, 2L);
    assertThatThrownBy(refused::join).cause().isSameAs(refusal);
    assertThatThrownBy(broken::join)
        .cause()
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("FOREIGN KEY");
    assertThat(notes()).containsExactly(new Entry.Note("first"), new Entry.Note("last"));
  }

  @Test
  void nobodyHearsOfSuccessBeforeTheCommit() {
    CompletableFuture<Void> reached = new CompletableFuture<>();
    CompletableFuture<Void> commit = new CompletableFuture<>();
    var early = enqueue(tables -> note(tables, "early"));
    var unused =
        enqueue(
            tables -> {
              reached.complete(null);
              return commit.join();
            });
    var middle = enqueue(tables -> note(tables, "middle"));
    gate.complete(null);
    reached.join();

    try (Database other = new Database(folder.resolve("midturn.db"))) {
      assertThat(other.number("SELECT count(*) FROM journal")).isZero();
      assertThat(early).isNotDone();
      commit.complete(null);
      middle.join();
      assertThat(other.number("SELECT count(*) FROM journal")).isEqualTo(2);
    }
  }

  @Test
  void whenSqliteGivesUpTheBatchAllOfItIsRefused() {
    var before = enqueue(tables -> note(tables, "before"));
    var tooLarge =
        enqueue(
            tables -> {
              ((SqliteTables) tables).database().number("PRAGMA max_page_count = 1");
              return note(tables, "x".repeat(100_000));
            });
    var after = enqueue(tables -> note(tables, "after"));
    gate.complete(null);

    assertThat(List.of(before, tooLarge, after))
        .allSatisfy(
            it ->
                assertThatThrownBy(it::join)
                    .cause()
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("full"));
    assertThat(notes()).isEmpty();
  }

  @Test
  void aCrowdLosesAndDoublesNothing() {
    gate.complete(null);
    List<CompletableFuture<Long>> writes =
        IntStream.range(0, 500)
            .mapToObj(
                i -> supplyAsync(() -> store.write(tables -> note(tables, "n" + i)).seq(), threads))
            .toList();

    assertThat(writes).map(CompletableFuture::join).doesNotHaveDuplicates();
    assertThat(notes()).hasSize(500).doesNotHaveDuplicates();
  }

  @CanIgnoreReturnValue
  private JournalRow<Entry> note(Tables tables, String text) {
    return note(tables, session, text);
  }

  private static JournalRow<Entry> note(Tables tables, SessionId id, String text) {
    long last = tables.journal().lastSeq(id);
    JournalRow<Entry> row =
        new JournalRow<>(last + 1, last, Instant.EPOCH, null, "note", new Entry.Note(text));
    tables.journal().add(id, row);
    return row;
  }

  private List<Entry> notes() {
    return store.read(
        tables ->
            ((SqliteTables) tables)
                .database()
                .query(
                    "SELECT entry FROM journal ORDER BY seq",
                    row -> Json.read(row.getString(1), Entry.class)));
  }

  /** Returns once the write waits on a future, which is at the gate or behind it. */
  private <T> CompletableFuture<T> enqueue(Function<Tables, T> work) {
    CompletableFuture<Thread> started = new CompletableFuture<>();
    CompletableFuture<T> result =
        supplyAsync(
            () -> {
              started.complete(Thread.currentThread());
              return store.write(work);
            },
            threads);
    while (started.join().getState() != Thread.State.WAITING) {
      LockSupport.parkNanos(100_000);
    }
    return result;
  }
}
