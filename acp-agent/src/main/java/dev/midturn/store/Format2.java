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
 * Brings a store from format 1 to format 2. It runs inside the opening transaction, so a failure or
 * a kill leaves format 1 whole.
 *
 * <p>Every table gets a new name. A midturn of format 1 that still has the store open then fails at
 * its next statement and says so, where it would otherwise write rows of the old shape.
 */
final class Format2 {
  private static final String TABLES =
      """
      ALTER TABLE sessions RENAME TO session;
      ALTER TABLE openings RENAME TO opening;
      ALTER TABLE inputs RENAME TO input;
      ALTER TABLE input ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE input ADD COLUMN timing TEXT NOT NULL DEFAULT 'AFTER_BATCH';
      ALTER TABLE input ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE input ADD COLUMN original TEXT;
      ALTER TABLE session ADD COLUMN steer_timing TEXT NOT NULL DEFAULT 'HOLD';

      CREATE TABLE journal (
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        seq     INTEGER NOT NULL,
        parent  INTEGER NOT NULL,
        at      INTEGER NOT NULL,
        turn    TEXT,
        kind    TEXT NOT NULL,
        entry   TEXT NOT NULL,
        UNIQUE (session, seq)
      ) STRICT;

      CREATE TABLE large_text (
        id      INTEGER PRIMARY KEY,
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        hash    INTEGER NOT NULL,
        text    TEXT NOT NULL
      ) STRICT;
      CREATE INDEX large_text_by_hash ON large_text (session, hash);

      UPDATE input SET size = octet_length(content), place = ordinal;
      UPDATE session
      SET preferences = json_set(preferences, '$.model', json_object('name', preferences ->> 'model'))
      WHERE preferences ->> 'model' IS NOT NULL;
      """;

  /** Format 1 kept a response's thoughts, its text and its calls apart. */
  private record OldEntry(OldResponse message, @Nullable Usage usage) {}

  private record OldResponse(List<OldThought> thoughts, String text, List<OldCall> calls) {}

  /** {@code signature} was Anthropic's seal, or the name of a model that wants the thought back. */
  private record OldThought(String text, @Nullable String signature, @Nullable String redacted) {}

  private record OldCall(String id, String name, String arguments, @Nullable String defect) {}

  private record OldRow(long seq, Instant at, String entry) {}

  private Format2() {}

  static void migrate(Database database) {
    database.script(TABLES);
    for (SessionId session :
        database.query("SELECT id FROM session", row -> new SessionId(row.getString(1)))) {
      moveToJournal(database, session);
      rewrite(database, session, "opening", "entry", Entry.class);
      rewrite(database, session, "input", "content", InputRows.Content.class);
    }
    database.script("DROP TABLE entries");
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
