package dev.midturn.store;

import dev.midturn.inbox.Contents;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Tables;
import dev.midturn.inbox.Timing;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code input} table. */
record InputRows(Database database) implements Tables.InputTable {
  private static final String SELECT =
      "SELECT id, turn, ordinal, revision, requested_mode, kind, text, stage, ended_by, timing FROM input ";

  private static final String NEXT_VERSION =
      "(SELECT ifnull(max(version), 0) + 1 FROM input WHERE session = ?1)";

  private static final String PENDING_COUNT =
      "SELECT count(*) FROM input WHERE session = ?1 AND pending = 1";

  /**
   * Reordering only swaps places, so the highest place is the highest ordinal. The index finds it
   * without a scan if pending and settled inputs are asked for separately.
   */
  private static final String LAST_ORDINAL =
      "SELECT max((SELECT ifnull(max(place), 0) FROM input WHERE session = ?1 AND pending = 0),"
          + " (SELECT ifnull(max(place), 0) FROM input WHERE session = ?1 AND pending = 1))";

  private static final Comparator<Input> BY_ORDINAL =
      (one, other) -> Long.compare(one.ordinal(), other.ordinal());

  record Content(List<ContentBlock> blocks) {}

  @Override
  public Optional<Input> find(SessionId session, InputId id) {
    return database.first(SELECT + "WHERE session = ? AND id = ?", InputRows::read, session, id);
  }

  @Override
  public List<SessionId> sessionsWith(InputId id) {
    return database.query(
        "SELECT session FROM input WHERE id = ?", row -> new SessionId(row.getString(1)), id);
  }

  @Override
  public List<ContentBlock> content(SessionId session, InputId id) {
    String sql = "SELECT content FROM input WHERE session = ? AND id = ?";
    return new LargeTexts(database, session)
        .first(Content.class, sql, session, id)
        .orElseThrow()
        .blocks();
  }

  @Override
  public Tables.Original original(SessionId session, InputId id) {
    String sql = "SELECT original FROM input WHERE session = ? AND id = ? AND original IS NOT NULL";
    return new LargeTexts(database, session)
        .first(Tables.Original.class, sql, session, id)
        .orElseGet(
            () ->
                new Tables.Original(
                    find(session, id).orElseThrow().requestedMode(), content(session, id)));
  }

  @Override
  public List<Input> pending(SessionId session) {
    return database.query(
        SELECT + "WHERE session = ? AND pending = 1 ORDER BY place", InputRows::read, session);
  }

  @Override
  public int pendingCount(SessionId session) {
    return (int) database.number(PENDING_COUNT, session);
  }

  @Override
  public long lastOrdinal(SessionId session) {

    return database.number(LAST_ORDINAL, session);
  }

  @Override
  public Tables.Room room(SessionId session) {
    return database
        .first(
            "SELECT open_turn, max_pending, max_receipts, ("
                + LAST_ORDINAL
                + "), count(input.size), sum(input.size), steer_timing FROM session"
                + " LEFT JOIN input ON input.session = ?1 AND pending = 1 WHERE session.id = ?1 GROUP BY session.id",
            row -> {
              String turn = row.getString(1);
              return new Tables.Room(
                  turn == null ? null : new TurnId(turn),
                  new Limits(row.getInt(2), row.getInt(3)),
                  Timing.valueOf(row.getString(7)),
                  row.getLong(4),
                  row.getInt(5),
                  row.getLong(6));
            },
            session)
        .orElseThrow();
  }

  @Override
  public long version(SessionId session) {
    return database.number("SELECT max(version) FROM input WHERE session = ?", session);
  }

  @Override
  public List<Input> changedSince(SessionId session, long version) {
    List<Input> changed =
        database.query(
            SELECT + "WHERE session = ? AND version > ?", InputRows::read, session, version);
    // Sorted here, since there is usually one row and SQLite would set up a sorter for it.
    changed.sort(BY_ORDINAL);
    return changed;
  }

  @Override
  public void add(SessionId session, Input input, List<ContentBlock> content) {
    database.update(
        "INSERT INTO input VALUES (?1, ?2, ?3, ?4, ?5, "
            + NEXT_VERSION
            + ", 1, ?6, ?7, ?8, NULL, ?9, ?10, ?11, ?12, ?4, NULL)",
        session,
        input.id(),
        input.turnId(),
        input.ordinal(),
        input.revision(),
        input.requestedMode(),
        input.kind(),
        input.stage(),
        input.text(),
        new LargeTexts(database, session).write(new Content(content)),
        Contents.size(content),
        input.timing());
  }

  @Override
  public void update(SessionId session, Input input) {
    database.update(
        "UPDATE input SET version = "
            + NEXT_VERSION
            + ", revision = ?3, pending = ?4, stage = ?5, ended_by = ?6 WHERE session = ?1 AND id = ?2",
        session,
        input.id(),
        input.revision(),
        input.state() == Input.State.ACCEPTED,
        input.stage(),
        input.endedBy());
  }

  @Override
  public void edit(SessionId session, Input edited, @Nullable List<ContentBlock> content) {
    LargeTexts texts = new LargeTexts(database, session);
    database.update(
        "UPDATE input SET original = ?3, requested_mode = ?4, timing = ?5, text = ?6, content = ifnull(?7, content), size = ifnull(?8, size) WHERE session = ?1 AND id = ?2",
        session,
        edited.id(),
        texts.write(original(session, edited.id())),
        edited.requestedMode(),
        edited.timing(),
        edited.text(),
        content == null ? null : texts.write(new Content(content)),
        content == null ? null : Contents.size(content));
    update(session, edited);
  }

  /** The inputs swap the places that they already have, so later arrivals still come last. */
  @Override
  public void reorder(SessionId session, List<InputId> order) {
    List<Long> places =
        database.query(
            "SELECT place FROM input WHERE session = ? AND pending = 1 ORDER BY place",
            row -> row.getLong(1),
            session);
    for (int i = 0; i < order.size(); i++) {
      database.update(
          "UPDATE input SET place = ? WHERE session = ? AND id = ?",
          places.get(i),
          session,
          order.get(i));
    }
  }

  private static Input read(ResultSet row) throws SQLException {
    String endedBy = row.getString(9);
    return new Input(
        new InputId(row.getString(1)),
        new TurnId(row.getString(2)),
        row.getLong(3),
        row.getInt(4),
        Mode.valueOf(row.getString(5)),
        Timing.valueOf(row.getString(10)),
        Input.Kind.valueOf(row.getString(6)),
        row.getString(7),
        Input.Stage.valueOf(row.getString(8)),
        endedBy == null ? null : EndReason.valueOf(endedBy));
  }
}
