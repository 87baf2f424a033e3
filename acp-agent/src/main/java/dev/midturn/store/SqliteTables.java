package dev.midturn.store;

import dev.midturn.inbox.ChildTable;
import dev.midturn.inbox.GuestTable;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import java.time.Clock;

/** The tables of an open store. */
record SqliteTables(Database database, OwnerLocks locks, Clock clock) implements Tables {
  @Override
  public SessionTable sessions() {
    return new SessionRows(database, clock);
  }

  @Override
  public InputTable inputs() {
    return new InputRows(database);
  }

  @Override
  public OpeningTable openings() {
    return new OpeningRows(database);
  }

  @Override
  public PromptKeyTable promptKeys() {
    return new PromptKeyRows(database);
  }

  @Override
  public JournalTable journal() {
    return new JournalRows(database);
  }

  @Override
  public GuestTable guests() {
    return new GuestRows(database, locks, clock);
  }

  @Override
  public ChildTable children() {
    return new ChildRows(database);
  }

  @Override
  public long outsideCommits() {
    return database.number("PRAGMA data_version");
  }

  @Override
  public boolean tryOwn(SessionId id) {
    return locks.tryTake(id);
  }

  @Override
  public boolean hasOwner(SessionId id) {
    return locks.isTaken(id);
  }
}
