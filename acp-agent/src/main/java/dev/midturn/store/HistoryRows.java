package dev.midturn.store;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code entries} and {@code openings} tables. */
record HistoryRows(Database database) implements Tables.HistoryTable {
  @Override
  public Entry.Stored append(SessionId session, Entry entry) {
    long seq = database.number("SELECT max(seq) FROM entries WHERE session = ?", session) + 1;
    Instant now = Instant.now();
    database.update("INSERT INTO entries VALUES (?, ?, ?, ?)", session, seq, now, entry);
    return new Entry.Stored(seq, now, entry);
  }

  @Override
  public List<Entry.Stored> after(SessionId session, long seq, int limit) {
    return database.query(
        "SELECT seq, at, entry FROM entries WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?",
        row ->
            new Entry.Stored(
                row.getLong(1),
                Instant.ofEpochMilli(row.getLong(2)),
                Json.read(row.getString(3), Entry.class)),
        session,
        seq,
        limit);
  }

  @Override
  public void holdOpening(SessionId session, TurnId turn, Entry opening) {
    database.update("INSERT INTO openings VALUES (?, ?, ?)", session, turn, opening);
  }

  @Override
  public List<Entry> takeOpenings(SessionId session, @Nullable TurnId turn) {
    String held =
        "FROM openings WHERE session = ?1 AND (?2 IS NULL OR rowid <= (SELECT max(rowid) FROM openings WHERE session = ?1 AND turn = ?2))";
    List<Entry> openings =
        database.query(
            "SELECT entry " + held + " ORDER BY rowid",
            row -> Json.read(row.getString(1), Entry.class),
            session,
            turn);
    database.update("DELETE " + held, session, turn);
    return openings;
  }
}
