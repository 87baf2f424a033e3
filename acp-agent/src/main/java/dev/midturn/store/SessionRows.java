package dev.midturn.store;

import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Tables;
import dev.midturn.inbox.Timing;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code session} table. */
record SessionRows(Database database, Clock clock) implements Tables.SessionTable {
  private static final String SELECT =
      "SELECT id, workspace, created_at, updated_at, title, open_turn, max_pending, max_receipts, preferences, spending, goal, headless FROM session ";

  private static final String IS_ROOT = "id NOT IN (SELECT session FROM child)";

  @Override
  public SessionId create(Path workspace, Limits limits, Preferences preferences) {
    Instant now = clock.instant();
    SessionId id = OwnerLocks.newSessionId(now);
    database.update(
        "INSERT INTO session (id, workspace, created_at, updated_at, max_pending, max_receipts, preferences, spending) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        workspace,
        now,
        now,
        limits.maxPending(),
        limits.maxReceipts(),
        preferences,
        Spending.NONE);
    return id;
  }

  @Override
  public Optional<StoredSession> find(SessionId id) {
    return database.first(SELECT + "WHERE id = ?", SessionRows::read, id);
  }

  @Override
  public List<StoredSession> list(
      @Nullable Path workspace, StoredSession.@Nullable Position after, int limit) {
    return database.query(
        SELECT
            + "WHERE "
            + IS_ROOT
            + " AND (?1 IS NULL OR workspace = ?1) AND (updated_at, id) < (?2, ?3) ORDER BY updated_at DESC, id DESC LIMIT ?4",
        SessionRows::read,
        workspace,
        after == null ? Long.MAX_VALUE : after.updatedAt(),
        after == null ? "" : after.id(),
        limit);
  }

  @Override
  public boolean exists(SessionId id) {
    return database.number("SELECT count(*) FROM session WHERE id = ?", id) > 0;
  }

  @Override
  public Map<SessionId, Path> withOpenTurn() {
    Map<SessionId, Path> workspaces = new LinkedHashMap<>();
    database
        .query(
            "SELECT id, workspace FROM session NOT INDEXED WHERE open_turn IS NOT NULL AND "
                + IS_ROOT
                + " ORDER BY updated_at DESC",
            row -> Map.entry(new SessionId(row.getString(1)), Path.of(row.getString(2))))
        .forEach(session -> workspaces.put(session.getKey(), session.getValue()));
    return workspaces;
  }

  @Override
  public Optional<TurnId> openTurn(SessionId id) {
    return database.first(
        "SELECT open_turn FROM session WHERE id = ? AND open_turn IS NOT NULL",
        row -> new TurnId(row.getString(1)),
        id);
  }

  @Override
  public Preferences preferences(SessionId id) {
    return database
        .first(
            "SELECT preferences FROM session WHERE id = ?",
            row -> Json.read(row.getString(1), Preferences.class),
            id)
        .orElseThrow();
  }

  @Override
  public void setOpenTurn(SessionId id, @Nullable TurnId turn) {
    database.update(
        "UPDATE session SET open_turn = ?, updated_at = ? WHERE id = ?", turn, clock.instant(), id);
  }

  @Override
  public void adopt(SessionId id, Path workspace, Limits limits, Timing steerTiming) {
    database.update(
        "UPDATE session SET workspace = ?, max_pending = ?, max_receipts = ?, steer_timing = ?, headless = 0 WHERE id = ?",
        workspace,
        limits.maxPending(),
        limits.maxReceipts(),
        steerTiming,
        id);
  }

  @Override
  public void markHeadless(SessionId id) {
    database.update("UPDATE session SET headless = 1 WHERE id = ?", id);
  }

  @Override
  public void setTitle(SessionId id, String title) {
    database.update("UPDATE session SET title = ? WHERE id = ?", title, id);
  }

  @Override
  public void setPreferences(SessionId id, Preferences preferences) {
    database.update("UPDATE session SET preferences = ? WHERE id = ?", preferences, id);
  }

  @Override
  public void setGoal(SessionId id, @Nullable Goal goal) {
    database.update("UPDATE session SET goal = ? WHERE id = ?", goal, id);
  }

  @Override
  public void touch(SessionId id, Spending spending) {
    database.update(
        "UPDATE session SET updated_at = ?, spending = ? WHERE id = ?",
        clock.instant(),
        spending,
        id);
  }

  @Override
  public void delete(SessionId id) {
    new ChildRows(database).of(id).forEach(child -> delete(child.id()));
    database.update("DELETE FROM session WHERE id = ?", id);
  }

  private static StoredSession read(ResultSet row) throws SQLException {
    String openTurn = row.getString(6);
    String goal = row.getString(11);
    return new StoredSession(
        new SessionId(row.getString(1)),
        Path.of(row.getString(2)),
        Instant.ofEpochMilli(row.getLong(3)),
        Instant.ofEpochMilli(row.getLong(4)),
        row.getString(5),
        openTurn == null ? null : new TurnId(openTurn),
        new Limits(row.getInt(7), row.getInt(8)),
        Json.read(row.getString(9), Preferences.class),
        Json.read(row.getString(10), Spending.class),
        goal == null ? null : Json.read(goal, Goal.class),
        row.getBoolean(12));
  }
}
