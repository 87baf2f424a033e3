package dev.midturn.store;

import dev.midturn.history.Entry;
import dev.midturn.port.Message;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Brings a store from format 1 to format 2. It runs inside the opening transaction. */
final class Format2 {
  private static final int PAGE = 256;

  /** Format 1 kept a response's thoughts, its text and its calls apart. */
  private record OldEntry(OldResponse message, @Nullable Usage usage) {}

  private record OldResponse(List<OldThought> thoughts, String text, List<OldCall> calls) {}

  /** {@code signature} was Anthropic's seal, or the name of a model that wants the thought back. */
  private record OldThought(String text, @Nullable String signature, @Nullable String redacted) {}

  private record OldCall(String id, String name, String arguments, @Nullable String defect) {}

  private record Row(long id, String entry) {}

  private Format2() {}

  static void migrate(Database database) {
    database.script(
        """
        UPDATE sessions
        SET preferences = json_set(preferences, '$.model', json_object('name', preferences ->> 'model'))
        WHERE preferences ->> 'model' IS NOT NULL
        """);
    for (List<Row> page = responsesAfter(database, 0);
        !page.isEmpty();
        page = responsesAfter(database, page.get(page.size() - 1).id())) {
      for (Row row : page) {
        database.update(
            "UPDATE entries SET entry = ? WHERE rowid = ?",
            response(Json.read(row.entry(), OldEntry.class)),
            row.id());
      }
    }
  }

  private static List<Row> responsesAfter(Database database, long id) {
    return database.query(
        "SELECT rowid, entry FROM entries WHERE rowid > ? AND entry LIKE '{\"kind\":\"assistant\"%' ORDER BY rowid LIMIT ?",
        row -> new Row(row.getLong(1), row.getString(2)), id, PAGE);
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
        state = Map.of("field", signature.startsWith("ollama/") ? "thinking" : "reasoning_content");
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
