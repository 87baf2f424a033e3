package dev.midturn.store;

import dev.midturn.inbox.KeyedPrompt;
import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.SessionId;
import java.util.Optional;

/** The {@code prompt_key} table. */
record PromptKeyRows(Database database) implements Tables.PromptKeyTable {
  @Override
  public void put(SessionId session, String key, KeyedPrompt prompt) {
    database.update(
        "INSERT OR REPLACE INTO prompt_key VALUES (?, ?, ?)",
        session,
        key,
        new LargeTexts(database, session).write(prompt));
  }

  @Override
  public Optional<KeyedPrompt> find(SessionId session, String key) {
    String sql = "SELECT prompt FROM prompt_key WHERE session = ? AND key = ?";
    return new LargeTexts(database, session).first(KeyedPrompt.class, sql, session, key);
  }
}
