package dev.midturn.store;

import dev.midturn.inbox.Tables;
import java.util.ArrayList;
import java.util.List;

/** Runs several transactions with one commit. Each still takes effect whole or not at all. */
record Batches(Database database, Tables tables) {
  private static final String WRITE = "BEGIN IMMEDIATE";

  /** Reads go first, each on its own, so that none waits for a sync or for another process. */
  void run(List<Transaction<?>> batch) {
    List<Transaction<?>> writes = new ArrayList<>();
    for (Transaction<?> transaction : batch) {
      if (transaction.access() != Transaction.Access.READ) {
        writes.add(transaction);
      } else {
        runAlone("BEGIN", transaction);
      }
    }
    if (writes.isEmpty()) {
      return;
    }
    database.setSyncing(writes.stream().anyMatch(it -> it.access() == Transaction.Access.WRITE));
    if (writes.size() == 1) {
      runAlone(WRITE, writes.get(0));
    } else {
      database
          .transact(WRITE, () -> writes.stream().map(this::runAmongOthers).toList())
          .forEach(Runnable::run);
    }
  }

  private void runAlone(String begin, Transaction<?> transaction) {
    try {
      database.transact(begin, () -> transaction.run(tables)).run();
    } catch (RuntimeException e) {
      transaction.fail(e);
    }
  }

  /**
   * A refusal may depend on what other transactions of the batch wrote, so like a result it is
   * reported only after the commit.
   */
  private Runnable runAmongOthers(Transaction<?> transaction) {
    database.update("SAVEPOINT one");
    Runnable tell;
    try {
      tell = transaction.run(tables);
    } catch (RuntimeException e) {
      try {
        database.update("ROLLBACK TO one");
      } catch (Database.Failure noSavepoint) {
        throw e; // SQLite has given up the whole batch, as it may on a full disk.
      }
      tell = () -> transaction.fail(e);
    }
    database.update("RELEASE one");
    return tell;
  }
}
