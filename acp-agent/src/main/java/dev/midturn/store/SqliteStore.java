package dev.midturn.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One SQLite file in WAL mode.
 *
 * <p>A process has one connection, which its threads share through a {@link GroupCommit}; between
 * processes, {@code BEGIN IMMEDIATE} orders the writers. Nothing is opened before the first use,
 * and a failed opening is tried again at the next.
 */
public final class SqliteStore implements Store {
  private final Path folder;
  private final Path cache;
  private final Clock clock;
  private final GroupCommit commits = new GroupCommit(this::run);

  @GuardedBy("this")
  private @Nullable Database database;

  @GuardedBy("this")
  private boolean closed;

  private volatile @Nullable OwnerLocks owners;

  /** A store in {@code folder}, which unpacks SQLite's native library into {@code cache}. */
  public SqliteStore(Path folder, Path cache) {
    this(folder, cache, Clock.systemUTC());
  }

  public SqliteStore(Path folder, Path cache, Clock clock) {
    this.clock = clock;
    this.folder = folder;
    this.cache = cache;
  }

  @Override
  public <T> T read(Function<Tables, T> work) {
    return transact(new Transaction<>(Transaction.Access.READ, work));
  }

  @Override
  public <T> T write(Function<Tables, T> work) {
    return transact(new Transaction<>(Transaction.Access.WRITE, work));
  }

  @Override
  public <T> T writeUnsynced(Function<Tables, T> work) {
    return transact(new Transaction<>(Transaction.Access.UNSYNCED_WRITE, work));
  }

  /**
   * Writes the file anew. SQLite's {@code secure_delete} is cheaper but not enough: rows that move
   * between pages leave copies behind, which it does not know of.
   */
  @Override
  public synchronized void eraseRemains() {
    try {
      Database open = database();
      SessionFiles.deleteOrphans(folder, new SessionRows(open, clock)::exists);
      open.setSyncing(true);
      open.script("VACUUM");
      if (open.number("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
        throw Refusal.unavailable(
            "Another program is reading "
                + file()
                + ", so deleted text is still in it. Delete again when it has finished",
            null);
      }
    } catch (IOException e) {
      throw Refusal.unavailable("A file with deleted text cannot be removed: " + e, e);
    } catch (Database.Failure e) {
      throw unavailable(e);
    }
  }

  @Override
  public boolean owns(SessionId id) {
    OwnerLocks locks = owners;
    return locks != null && locks.holds(id);
  }

  @Override
  public void release(SessionId id) {
    OwnerLocks locks = owners;
    if (locks != null) {
      locks.release(id);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    // The database goes first: once the locks are free, another process may take over.
    try (OwnerLocks locks = owners) {
      if (database != null) {
        database.close();
        database = null;
      }
    } catch (IOException | Database.Failure e) {
      throw unavailable(e);
    } finally {
      owners = null;
    }
  }

  private <T> T transact(Transaction<T> transaction) {
    try {
      return commits.run(transaction);
    } catch (UncheckedIOException e) {
      throw unavailable(requireNonNull(e.getCause()));
    } catch (Database.Failure | JsonException e) {
      throw unavailable(e);
    } catch (IllegalStateException | OutOfMemoryError e) {
      if (e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError) {
        throw Refusal.unavailable(
            "midturn ran out of memory. The store is whole; allow more with -Xmx in MIDTURN_JAVA_OPTS",
            e);
      }
      throw e;
    }
  }

  private synchronized void run(List<Transaction<?>> batch) {
    Database open = database();
    new Batches(open, new SqliteTables(open, requireNonNull(owners), clock)).run(batch);
  }

  private synchronized Database database() {
    if (closed) {
      throw Refusal.unavailable("The store is closed", null);
    }
    if (database == null) {
      database = open();
    }
    return database;
  }

  private Database open() {
    try {
      NativeLibrary.unpackOnce(cache);
      OwnerLocks locks = owners == null ? OwnerLocks.open(folder) : owners;
      owners = locks;
      try (FileLock alone = locks.lockForOpening()) {
        return Schema.open(file());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file() {
    return folder.resolve("midturn.db");
  }

  private Refusal unavailable(Exception failure) {
    String problem;
    if (failure instanceof JsonException
        || (failure instanceof Database.Failure it && it.isDamage())) {
      problem =
          "is damaged and was left as it is. Restore it from a backup, or move it away to start afresh";
    } else {
      problem = "cannot be used right now";
    }
    String cause = failure instanceof IOException ? failure.toString() : failure.getMessage();
    return Refusal.unavailable("The store " + file() + " " + problem + ": " + cause, failure);
  }
}
