package dev.midturn.store;

import dev.midturn.history.JournalRow;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The {@code journal} table. */
record JournalRows(Database database) implements Tables.JournalTable {
  private static final String SELECT =
      "SELECT seq, parent, at, turn, kind, entry FROM journal WHERE session = ?1 AND seq <= ?2 ";
  private static final int PAGE_ROWS = 128;
  private static final int PAGE_CHARS = 512 * 1024;

  @Override
  public long lastSeq(SessionId session) {
    return database.number("SELECT max(seq) FROM journal WHERE session = ?", session);
  }

  @Override
  public void add(SessionId session, JournalRow<?> row) {
    insert(session, row, new LargeTexts(database, session).write(row.entry()));
  }

  @Override
  public void addProvisional(SessionId session, JournalRow<?> row) {
    insert(session, row, new LargeTexts(database, session).writeWhole(row.entry()));
  }

  @Override
  public void removeAfter(SessionId session, long seq) {
    database.update("DELETE FROM journal WHERE session = ? AND seq > ?", session, seq);
  }

  @Override
  public <T> List<JournalRow<T>> page(
      SessionId session, long after, long upTo, List<String> kinds, Class<T> type) {
    return pageWhere(ofKinds(kinds), session, after, upTo, type);
  }

  @Override
  public <T> List<JournalRow<T>> pageOfEntries(
      SessionId session,
      long after,
      long upTo,
      String kind,
      List<String> entryKinds,
      Class<T> type) {
    return pageWhere(
        ofKinds(List.of(kind))
            + "AND entry ->> '$.entry.kind' IN ('"
            + String.join("', '", entryKinds)
            + "') ",
        session,
        after,
        upTo,
        type);
  }

  private <T> List<JournalRow<T>> pageWhere(
      String condition, SessionId session, long after, long upTo, Class<T> type) {
    LargeTexts texts = new LargeTexts(database, session);
    return database.queryWhile(
        SELECT + condition + "AND seq > ?3 ORDER BY seq LIMIT " + PAGE_ROWS,
        () -> texts.charsRead() < PAGE_CHARS,
        row -> read(row, texts, type),
        session,
        upTo,
        after);
  }

  @Override
  public <T> Optional<JournalRow<T>> last(
      SessionId session, String kind, long upTo, Class<T> type) {
    return database.first(
        SELECT + ofKinds(List.of(kind)) + "ORDER BY seq DESC LIMIT 1",
        row -> read(row, new LargeTexts(database, session), type),
        session,
        upTo);
  }

  /** Kinds are our own constants. They are spelt out so that SQLite can choose a partial index. */
  private static String ofKinds(List<String> kinds) {
    return kinds.isEmpty() ? "" : "AND (kind = '" + String.join("' OR kind = '", kinds) + "') ";
  }

  private void insert(SessionId session, JournalRow<?> row, String entry) {
    database.update(
        "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)",
        session,
        row.seq(),
        row.parent(),
        row.at(),
        row.turn(),
        row.kind(),
        entry);
  }

  private static <T> JournalRow<T> read(ResultSet row, LargeTexts texts, Class<T> type)
      throws SQLException {
    String turn = row.getString(4);
    return new JournalRow<>(
        row.getLong(1),
        row.getLong(2),
        Instant.ofEpochMilli(row.getLong(3)),
        turn == null ? null : new TurnId(turn),
        row.getString(5),
        texts.read(row.getString(6), type));
  }
}
