package dev.midturn.store;

import dev.midturn.inbox.GuestTable;
import dev.midturn.inbox.GuestTable.Addressee;
import dev.midturn.inbox.GuestTable.GuestId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code guest} and {@code letter} tables. A guest shows that it lives as an owner does, by a
 * lock.
 */
record GuestRows(Database database, OwnerLocks locks, Clock clock) implements GuestTable {
  @Override
  public GuestId add(SessionId session) {
    SessionId lock;
    do {
      lock = OwnerLocks.newSessionId(clock.instant());
    } while (!locks.tryTake(lock));
    GuestId guest = new GuestId(lock.value());
    database.update("INSERT INTO guest VALUES (?, ?)", guest, session);
    return guest;
  }

  @Override
  public void remove(GuestId guest) {
    locks.release(lockOf(guest));
    database.update("DELETE FROM guest WHERE id = ?", guest);
  }

  @Override
  public void removeDead() {
    all().stream()
        .map(Presence::guest)
        .filter(guest -> !locks.isTaken(lockOf(guest)))
        .forEach(this::remove);
  }

  @Override
  public List<Presence> all() {
    return database.query(
        "SELECT id, session, EXISTS (SELECT 1 FROM letter WHERE guest = guest.id AND addressee = 'OWNER') FROM guest",
        row ->
            new Presence(
                new GuestId(row.getString(1)), new SessionId(row.getString(2)), row.getBoolean(3)));
  }

  @Override
  public void send(GuestId guest, Addressee to, @Nullable String topic, Record letter) {
    if (topic != null) {
      database.update(
          "DELETE FROM letter WHERE guest = ? AND addressee = ? AND topic = ?", guest, to, topic);
    }
    database.update(
        "INSERT INTO letter SELECT id, ?2, ?3, ?4 FROM guest WHERE id = ?1",
        guest,
        to,
        topic,
        letter);
  }

  @Override
  public boolean hasLetters(GuestId guest, Addressee to) {
    return database.number(
            "SELECT count(*) FROM letter WHERE guest = ? AND addressee = ?", guest, to)
        > 0;
  }

  @Override
  public <T> List<T> take(GuestId guest, Addressee to, Class<T> type) {
    List<T> letters =
        database.query(
            "SELECT body FROM letter WHERE guest = ? AND addressee = ? ORDER BY rowid",
            row -> Json.read(row.getString(1), type),
            guest,
            to);
    database.update("DELETE FROM letter WHERE guest = ? AND addressee = ?", guest, to);
    return letters;
  }

  private static SessionId lockOf(GuestId guest) {
    return new SessionId(guest.value());
  }
}
