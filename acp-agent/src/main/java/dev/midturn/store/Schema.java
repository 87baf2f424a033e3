package dev.midturn.store;

import dev.midturn.inbox.Refusal;
import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The store's format, and the way to it from the formats that were released. */
final class Schema {
  /** "midt", so that another program's database is never taken for an empty store. */
  private static final int APPLICATION_ID = 0x6d696474;

  /** A short log is soon written over, which syncs faster than a file that grows. */
  private static final String SETTINGS =
      """
      PRAGMA journal_mode = WAL;
      PRAGMA wal_autocheckpoint = 128;
      PRAGMA synchronous = FULL;
      PRAGMA fullfsync = ON;
      PRAGMA foreign_keys = ON;
      """;

  /** Format 3 adds the tables of guests and children, and events that 0.2.0 could not read. */
  private static final int FORMAT = 3;

  private static final String TABLES =
      """
      CREATE TABLE session (
        id           TEXT PRIMARY KEY,
        workspace    TEXT NOT NULL,
        created_at   INTEGER NOT NULL,
        updated_at   INTEGER NOT NULL,
        title        TEXT,
        open_turn    TEXT,
        max_pending  INTEGER NOT NULL,
        max_receipts INTEGER NOT NULL,
        preferences  TEXT NOT NULL,
        spending     TEXT NOT NULL,
        goal         TEXT,
        steer_timing TEXT NOT NULL DEFAULT 'HOLD',
        headless     INTEGER NOT NULL DEFAULT 0
      ) STRICT;
      CREATE INDEX session_by_activity ON session (updated_at, id);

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
      CREATE INDEX journal_branches ON journal (session, seq) WHERE kind = 'branched';

      CREATE TABLE large_text (
        id      INTEGER PRIMARY KEY,
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        hash    INTEGER NOT NULL,
        text    TEXT NOT NULL
      ) STRICT;
      CREATE INDEX large_text_by_hash ON large_text (session, hash);

      CREATE TABLE prompt_key (
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        key     TEXT NOT NULL,
        prompt  TEXT NOT NULL,
        PRIMARY KEY (session, key)
      ) STRICT, WITHOUT ROWID;

      CREATE TABLE opening (
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        turn    TEXT NOT NULL,
        entry   TEXT NOT NULL
      ) STRICT;

      CREATE TABLE input (
        session        TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
        id             TEXT NOT NULL,
        turn           TEXT NOT NULL,
        ordinal        INTEGER NOT NULL,
        revision       INTEGER NOT NULL,
        version        INTEGER NOT NULL,
        pending        INTEGER NOT NULL,
        requested_mode TEXT NOT NULL,
        kind           TEXT NOT NULL,
        stage          TEXT NOT NULL,
        ended_by       TEXT,
        text           TEXT NOT NULL,
        content        TEXT NOT NULL,
        size           INTEGER NOT NULL,
        timing         TEXT NOT NULL DEFAULT 'AFTER_BATCH',
        place          INTEGER NOT NULL,
        original       TEXT,
        UNIQUE (id, session)
      ) STRICT;
      CREATE INDEX input_in_order ON input (session, pending, place);
      CREATE INDEX input_by_version ON input (session, version);
      """;

  private static final String TABLES_OF_FORMAT_3 =
      """
      CREATE TABLE guest (
        id      TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES session ON DELETE CASCADE
      ) STRICT;

      CREATE TABLE letter (
        guest     TEXT NOT NULL REFERENCES guest ON DELETE CASCADE,
        addressee TEXT NOT NULL,
        topic     TEXT,
        body      TEXT NOT NULL
      ) STRICT;

      CREATE TABLE child (
        session TEXT NOT NULL UNIQUE REFERENCES session ON DELETE CASCADE,
        parent  TEXT NOT NULL,
        stage   TEXT NOT NULL,
        title   TEXT NOT NULL,
        call    TEXT,
        job     INTEGER
      ) STRICT;
      CREATE INDEX child_by_parent ON child (parent, stage);
      """;

  private Schema() {}

  /** Opens the file and brings it to the current format. One it does not know is not touched. */
  static Database open(Path file) throws IOException {
    if (Files.notExists(file)) {
      // SQLite gives its journal files the permissions of this one.
      Files.createFile(file, OwnerOnly.FILE);
    }
    Database database = new Database(file);
    try {
      long version = knownVersion(database, file);
      database.script(SETTINGS);
      if (version < FORMAT) {
        database.transact("BEGIN IMMEDIATE", () -> migrate(database, (int) version));
      }
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static long knownVersion(Database database, Path file) {
    long version = database.number("PRAGMA user_version");
    if (version > FORMAT) {
      throw refuse(
          file,
          "has format %d, from a newer midturn; this one reads up to format %d. Upgrade midturn"
              .formatted(version, FORMAT));
    }
    boolean ours =
        version == 0
            ? database.number("SELECT count(*) FROM sqlite_schema") == 0
            : database.number("PRAGMA application_id") == APPLICATION_ID;
    if (!ours) {
      throw refuse(file, "is not a midturn store. Move it away");
    }
    return version;
  }

  private static int migrate(Database database, int from) {
    if (from < 2) {
      database.script(TABLES);
    }
    if (from == 1) {
      Format2.migrate(database);
    }
    database.script(TABLES_OF_FORMAT_3);
    database.script(
        "PRAGMA application_id = " + APPLICATION_ID + "; PRAGMA user_version = " + FORMAT);
    return FORMAT;
  }

  private static Refusal refuse(Path file, String problem) {
    return Refusal.unavailable(
        "The store " + file + " " + problem + "; nothing in it was changed", null);
  }
}
