package dev.midturn.store;

import dev.midturn.history.Entry;
import dev.midturn.history.JournalRow;
import dev.midturn.journal.JournalEntry;
import dev.midturn.port.Message;
import dev.midturn.port.Usage;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves what a store of format 1 holds into the tables of format 2. It runs inside the opening
 * transaction, so a failure or a kill leaves format 1 whole.
 *
 * <p>Every table gets a new name. A midturn of format 1 that still has the store open then fails at
 * its next statement and says so, where it would otherwise write rows of the old shape.
 */
final class Format2 {
  private static final String SESSIONS =
      """
      INSERT INTO session (id, workspace, created_at, updated_at, title, open_turn, max_pending,
                           max_receipts, preferences, spending, goal)
      SELECT * FROM sessions;
      UPDATE session
      SET preferences = json_set(preferences, '$.model', json_object('name', preferences ->> 'model'))
      WHERE preferences ->> 'model' IS NOT NULL;
      """;

  private static final String INPUTS =
      """
      INSERT INTO input (session, id, turn, ordinal, revision, version, pending, requested_mode,
                         kind, stage, ended_by, text, content, size, place)
      SELECT *, octet_length(content), ordinal FROM inputs WHERE session = ?""";

  /** Format 1 kept a response's thoughts, its text and its calls apart. */
  private record OldEntry(OldResponse message, @Nullable Usage usage) {}

  private record OldResponse(List<OldThought> thoughts, String text, List<OldCall> calls) {}

  /** {@code signature} was Anthropic's seal, or the name of a model that wants the thought back. */
  private record OldThought(String text, @Nullable String signature, @Nullable String redacted) {}

  private record OldCall(String id, String name, String arguments, @Nullable String defect) {}

  private record OldRow(long seq, Instant at, String entry) {}

  private Format2() {}

  static void migrate(Database database) {
    database.script(SESSIONS);
    for (SessionId session :
        database.query("SELECT id FROM session", row -> new SessionId(row.getString(1)))) {
      moveToJournal(database, session);
      database.update(INPUTS, session);
      database.update(
          "INSERT INTO opening SELECT * FROM openings WHERE session = ? ORDER BY rowid", session);
      rewrite(database, session, "opening", "entry", Entry.class);
      rewrite(database, session, "input", "content", InputRows.Content.class);
      // Now, so that the next session reuses the room.
      database.update("DELETE FROM sessions WHERE id = ?", session);
    }
    database.script(
        "DROP TABLE entries; DROP TABLE openings; DROP TABLE inputs; DROP TABLE sessions");
  }

  /** A row at a time, because one may hold many images. */
  private static void moveToJournal(Database database, SessionId session) {
    JournalRows journal = new JournalRows(database);
    Deque<Message.Call> openCalls = new ArrayDeque<>();
    long seq = 0;
    for (OldRow old = entryAfter(database, session, 0);
        old != null;
        old = entryAfter(database, session, old.seq())) {
      Entry entry =
          old.entry().startsWith("{\"kind\":\"assistant\"")
              ? response(Json.read(old.entry(), OldEntry.class))
              : Json.read(old.entry(), Entry.class);
      if (entry instanceof Entry.Assistant response) {
        openCalls.addAll(response.message().calls());
      }
      JournalRow<JournalEntry> row =
          JournalEntry.Said.of(
                  old.seq(), entry, entry instanceof Entry.Result ? openCalls.poll() : null)
              .after(seq, old.at(), null);
      journal.add(session, row);
      seq = row.seq();
    }
  }

  /** Moves the long strings out of a column of JSON. */
  private static void rewrite(
      Database database, SessionId session, String table, String column, Class<?> type) {
    for (long id :
        database.query(
            "SELECT rowid FROM " + table + " WHERE session = ?", row -> row.getLong(1), session)) {
      Object value =
          database
              .first(
                  "SELECT " + column + " FROM " + table + " WHERE rowid = ?",
                  row -> Json.read(row.getString(1), type),
                  id)
              .orElseThrow();
      database.update(
          "UPDATE " + table + " SET " + column + " = ? WHERE rowid = ?",
          new LargeTexts(database, session).write(value),
          id);
    }
  }

  private static @Nullable OldRow entryAfter(Database database, SessionId session, long seq) {
    return database
        .first(
            "SELECT seq, at, entry FROM entries WHERE session = ? AND seq > ? ORDER BY seq LIMIT 1",
            row ->
                new OldRow(row.getLong(1), Instant.ofEpochMilli(row.getLong(2)), row.getString(3)),
            session,
            seq)
        .orElse(null);
  }

  private static Entry response(OldEntry old) {
    List<Message.Thought> thoughts = new ArrayList<>();
    String author = null;
    for (OldThought thought : old.message().thoughts()) {
      String signature = thought.signature();
      Map<String, String> state = Map.of();
      if (thought.redacted() != null) {
        state = Map.of("redacted", thought.redacted());
      } else if (signature != null
          && (signature.startsWith("openai/") || signature.startsWith("ollama/"))) {
        author = signature;
        state = Map.of("field", "reasoning_content");
      } else if (signature != null) {
        state = Map.of("signature", signature);
      }
      thoughts.add(new Message.Thought(thought.text(), state));
    }
    List<Message.Call> calls =
        old.message().calls().stream()
            .map(call -> new Message.Call(call.id(), call.name(), call.arguments(), call.defect()))
            .toList();
    List<Message.Part> parts = new Message.Assistant(thoughts, old.message().text(), calls).parts();
    return new Entry.Assistant(new Message.Assistant(parts, author), old.usage(), false);
  }
}
