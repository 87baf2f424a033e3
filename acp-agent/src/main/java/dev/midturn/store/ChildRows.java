package dev.midturn.store;

import dev.midturn.inbox.Child;
import dev.midturn.inbox.ChildTable;
import dev.midturn.inbox.Input.Stage;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code child} table. */
record ChildRows(Database database) implements ChildTable {
  private static final String SELECT = "SELECT session, parent, title, call, job FROM child ";

  @Override
  public void add(Child child) {
    database.update(
        "INSERT INTO child VALUES (?, ?, ?, ?, ?, ?)",
        child.id(),
        child.parent(),
        Stage.WORKING,
        child.title(),
        child.row(),
        child.job());
  }

  @Override
  public Optional<Child> find(SessionId id) {
    return database.first(SELECT + "WHERE session = ?", ChildRows::read, id);
  }

  @Override
  public List<Child> of(SessionId parent) {
    return database.query(SELECT + "WHERE parent = ? ORDER BY rowid", ChildRows::read, parent);
  }

  @Override
  public List<Child> of(SessionId parent, Stage stage) {
    return database.query(
        SELECT + "WHERE parent = ? AND stage = ? ORDER BY rowid", ChildRows::read, parent, stage);
  }

  @Override
  public void moveTo(SessionId id, Stage stage) {
    database.update("UPDATE child SET stage = ? WHERE session = ?", stage, id);
  }

  /** A tree has two levels below its root, so this needs no recursion, which would be slower. */
  @Override
  public Map<SessionId, TurnId> runningBelow(SessionId session) {
    Map<SessionId, TurnId> running = new LinkedHashMap<>();
    database
        .query(
            "SELECT id, open_turn FROM child JOIN session ON id = child.session"
                + " WHERE stage = 'WORKING' AND open_turn IS NOT NULL AND parent = ?1"
                + " UNION ALL SELECT id, open_turn FROM child AS above"
                + " JOIN child ON child.parent = above.session JOIN session ON id = child.session"
                + " WHERE above.stage = 'WORKING' AND above.parent = ?1"
                + " AND child.stage = 'WORKING' AND open_turn IS NOT NULL",
            row -> Map.entry(new SessionId(row.getString(1)), new TurnId(row.getString(2))),
            session)
        .forEach(child -> running.put(child.getKey(), child.getValue()));
    return running;
  }

  private static Child read(ResultSet row) throws SQLException {
    String call = row.getString(4);
    return new Child(
        new SessionId(row.getString(1)),
        new SessionId(row.getString(2)),
        row.getString(3),
        call == null ? null : new ToolCallId(call),
        row.getObject(5) == null ? null : row.getInt(5));
  }
}
