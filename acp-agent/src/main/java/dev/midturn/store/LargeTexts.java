package dev.midturn.store;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Reads and writes one session's records as JSON whose long strings are kept apart, in the {@code
 * large_text} table. So an image is stored once however many rows hold it, and no row is large.
 */
final class LargeTexts {
  private static final int LARGE = 4_096;

  /**
   * Marks a reference to a stored text. A text that happens to start with it is stored apart too,
   * so that it is never taken for a reference.
   */
  private static final String MARK = "\0#";

  private static final String MARK_IN_JSON = "\"\\u0000#";

  private final Database database;
  private final SessionId session;
  private long charsRead;

  LargeTexts(Database database, SessionId session) {
    this.database = database;
    this.session = session;
  }

  String write(Object value) {
    return Json.write(
        value, text -> text.length() >= LARGE || text.startsWith(MARK) ? keep(text) : text);
  }

  /** Writes {@code value} with its long strings left in the JSON. */
  String writeWhole(Object value) {
    return Json.write(value, text -> text.startsWith(MARK) ? keep(text) : text);
  }

  <T> T read(String json, Class<T> type) {
    charsRead += json.length();
    JsonElement tree = Json.parse(json);
    return Json.bind(json.contains(MARK_IN_JSON) ? resolve(tree) : tree, type, "");
  }

  /** The record in the first column of the first row that {@code sql} selects. */
  <T> Optional<T> first(Class<T> type, String sql, Object... parameters) {
    return database.first(sql, row -> read(row.getString(1), type), parameters);
  }

  long charsRead() {
    return charsRead;
  }

  private String keep(String text) {
    long id =
        database
            .first(
                "SELECT id FROM large_text WHERE session = ? AND hash = ? AND text = ?",
                row -> row.getLong(1),
                session,
                text.hashCode(),
                text)
            .orElseGet(
                () -> {
                  database.update(
                      "INSERT INTO large_text VALUES (NULL, ?, ?, ?)",
                      session,
                      text.hashCode(),
                      text);
                  return database.number("SELECT last_insert_rowid()");
                });
    return MARK + id;
  }

  private JsonElement resolve(JsonElement json) {
    if (json instanceof JsonObject object) {
      object.entrySet().forEach(field -> field.setValue(resolve(field.getValue())));
    } else if (json instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, resolve(array.get(i)));
      }
    } else if (json instanceof JsonPrimitive value && value.getAsString().startsWith(MARK)) {
      // An unknown id leaves null here, which binding reports as damage.
      return database
          .first(
              "SELECT text FROM large_text WHERE id = ?",
              this::text,
              value.getAsString().substring(MARK.length()))
          .orElse(JsonNull.INSTANCE);
    }
    return json;
  }

  private JsonElement text(ResultSet row) throws SQLException {
    String text = row.getString(1);
    charsRead += text.length();
    return new JsonPrimitive(text);
  }
}
