package dev.midturn.store;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code opening} table. */
record OpeningRows(Database database) implements Tables.OpeningTable {
  @Override
  public void hold(SessionId session, TurnId turn, Entry opening) {
    database.update(
        "INSERT INTO opening VALUES (?, ?, ?)",
        session,
        turn,
        new LargeTexts(database, session).write(opening));
  }

  @Override
  public List<Entry> take(SessionId session, @Nullable TurnId turn) {
    String held =
        "FROM opening WHERE session = ?1 AND (?2 IS NULL OR rowid <= (SELECT max(rowid) FROM opening WHERE session = ?1 AND turn = ?2))";
    LargeTexts texts = new LargeTexts(database, session);
    List<Entry> openings =
        database.query(
            "SELECT entry " + held + " ORDER BY rowid",
            row -> texts.read(row.getString(1), Entry.class),
            session,
            turn);
    database.update("DELETE " + held, session, turn);
    return openings;
  }
}
